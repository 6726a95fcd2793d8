import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { picture } from '../../support/picture.ts';
import { PROJECT } from '../../support/world.ts';
import { worktreeWith } from '../snapshots/round-trip.ts';

const page = fs.readFileSync(join(PROJECT, 'docs/recovery.md'), 'utf8');
const [list, look, recover] = [
  ...page.slice(page.indexOf('## With plain git')).matchAll(/```sh\n(.*?)```/gs),
].map(([, script]) => script);

test('the commands in docs/recovery.md recover a snapshot with plain git', async () => {
  const { world, id, path } = await worktreeWith({
    work: 'commit b.txt work; echo edit >a.txt; rm src/c.txt; echo new >src/new; mkdir notes; echo n >notes/n; echo e >.env',
  });
  const before = picture(world, path);
  await world.call('worktrees.remove', { id });
  world.env.id = id;
  expect(world.sh(list)).toMatch(new RegExp(`^${id} .* Snapshot of task$`));
  expect(world.sh(look)).toMatch(/\+edit\n.*\nedit$/s);
  world.sh(recover);
  const recovered = join(world.root, 'recovered');
  expect(picture(world, recovered).files).toEqual(before.files);
  expect(world.sh('git log -1 --format=%s; git status -s', recovered)).toBe(
    'work\n M a.txt\n D src/c.txt\n?? src/new',
  );
});
