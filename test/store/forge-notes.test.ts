import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pullRequestCell } from '../../source/model/pull-request-text.ts';
import { changeForgeNotes } from '../../source/store/forge-notes.ts';
import { layoutOf } from '../../source/store/layout.ts';
import { PROJECT, World } from '../support/world.ts';

test('an old answer shows its age and never looks fine, and damaged notes read as none', async () => {
  const world = new World();
  const { id } = await world.create();
  const layout = layoutOf(world.state);
  await changeForgeNotes(layout, join(world.repo, '.git'), () => {});
  const path = join(layout.forges(), fs.readdirSync(layout.forges())[0]);
  const sample = fs.readFileSync(join(PROJECT, 'fixtures/formats/v2/forge-notes.json'), 'utf8');
  const statusWith = async (text) => {
    fs.writeFileSync(path, text);
    return (await world.call('worktrees.status')).worktrees[0].status;
  };

  const status = await statusWith(sample.replace('{{ID}}', id));
  const asOf = 1767323045000;
  expect(status.pullRequest).toMatchObject({ number: 214, state: 'open', checks: 'passing', asOf });
  expect(pullRequestCell(status, asOf + 12 * 60_000)).toEqual({ text: '#214 ✓+ 12m?', tone: 'faint' });
  expect(await statusWith(sample.slice(0, 40))).not.toHaveProperty('pullRequest');
});
