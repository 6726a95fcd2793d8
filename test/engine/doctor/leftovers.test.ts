import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { World } from '../../support/world.ts';
import { worktreeWith } from '../snapshots/round-trip.ts';
import { expectMended, expectReported } from './findings.ts';

/** As if Finder had shown every folder of ours but the checkouts. */
const BROWSE = `mkdir -p sandboxes rescued scratch holds processes journal spares trash
find . "$REPO/.git/worktrees" \\( -path './worktrees/*/*' -o -path './trash/*' \\) -prune -o -type d -exec sh -c 'for d; do echo x >"$d/.DS_Store"; done' - {} +`;

test("Finder's files in the state folder are no finding and stop nothing", async () => {
  const world = new World();
  world.addShellAgent();
  const { id, path } = await worktreeWith({ work: 'echo edit >a.txt; echo x >.env' }, world);
  await world.call('sessions.create', { worktree: true, worktreeName: 'other' });
  await world.call('worktrees.remove', { id });
  await world.cli(['warm']);
  world.sh(`mkdir "${path}"; touch "${path}/.DS_Store"; ${BROWSE}`, world.state);
  world.notices.length = 0;
  expect(await world.call('state.doctor')).toMatchObject({ findings: [], spares: [{}] });
  await world.call('worktrees.restore', { id });
  expect(world.sh('cat a.txt .env', path)).toBe('edit\nx');
  await world.create('third');
  expect(await world.call('worktrees.gc', { details: true })).toMatchObject({ spared: [] });
  expect(world.notices.filter((notice) => notice.startsWith('warning'))).toEqual([]);
  world.sh('rm registry.json', world.state);
  expect(await world.call('state.doctor', { fix: true })).toMatchObject({ findings: [{ fixed: true }] });
  expect(await world.records()).toHaveLength(3);
});

test('gc moves aside what a bundler wrote after a removal, and leaves real files', async () => {
  const { world, id, path } = await worktreeWith({});
  await world.call('worktrees.remove', { id });
  world.write(join(path, 'node_modules/.cache/chunk'), 'cached');
  world.write(join(path, 'idea.txt'), 'work');
  await world.call('worktrees.gc');
  await expectReported(world, 'no record');
  fs.rmSync(join(path, 'idea.txt'));
  expect((await world.call('state.doctor')).findings).toEqual([]);
  await world.call('worktrees.gc');
  expect(world.sh(`test ! -e "${path}"; cat rescued/*/node_modules/.cache/chunk`, world.state)).toBe(
    'cached',
  );
  expect((await world.call('state.doctor')).findings).toEqual([]);
});

test('a checkout of which only leftovers remain counts as deleted', async () => {
  const { world, id, path } = await worktreeWith({ work: 'commit b.txt work; rm -rf "$PWD"' });
  world.write(join(path, 'server.log'), 'still running');
  await expectMended(world, 'only ignored leftovers');
  await world.call('worktrees.restore', { id });
  expect(world.sh('git status -s; cat b.txt', path)).toBe('work');
});
