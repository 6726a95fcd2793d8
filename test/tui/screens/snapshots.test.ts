import { expect, test } from 'vitest';
import { World } from '../../support/world.ts';
import { ENTER, open } from '../open.ts';

async function removed(world) {
  const worktree = await world.create('gone');
  world.sh(
    'echo draft >new.txt; echo KEY=1 >.env; mkdir node_modules; echo x >node_modules/x',
    worktree.path,
  );
  await world.call('worktrees.remove', { id: worktree.id });
  return worktree;
}

test('the picker shows why, until when, what is kept and the changes; enter restores', async () => {
  const world = new World();
  const { path } = await removed(world);
  const screen = await open(world);
  screen.press('2');
  await screen.sees(
    /gone +my repo manual removed by hand now 30d.*Size.*Kept +\.env \(6 B\).*Dropped +node_modules.*\+draft/s,
  );
  screen.press(ENTER);
  await screen.sees(/Manual\n❯ +gone.*Restored gone/s);
  expect(world.sh('cat new.txt .env', path)).toBe('draft\nKEY=1');
});

test('a name that has been taken leads to restoring under another', async () => {
  const world = new World();
  await removed(world);
  await world.create('gone');
  const screen = await open(world);
  screen.press('2', ENTER);
  await screen.sees(/cannot be restored.*gone-2.*enter restore {2}esc/s);
  screen.press(ENTER);
  await screen.sees('Restored gone as gone-2');
  expect((await world.records()).map(({ name }) => name)).toEqual(['gone', 'gone-2']);
});

test('purging asks first', async () => {
  const world = new World();
  await removed(world);
  const screen = await open(world);
  screen.press('2d');
  await screen.sees('cannot be undone');
  screen.press('n');
  expect(await world.records()).toHaveLength(1);
  screen.press('dy');
  await screen.sees('Purged gone');
  expect(await world.records()).toEqual([]);
});
