import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expectSettled } from '../../support/crash.ts';
import { picture } from '../../support/picture.ts';
import { roundTrip, SUBMODULE, worktreeWith } from '../snapshots/round-trip.ts';

const UNSAVEABLE = {
  source: 'git config filter.broken.clean false',
  work: `commit b.txt work; echo 'new filter=broken' >.gitattributes; echo new >new`,
};

test('when the snapshot fails, nothing is removed', async () => {
  const { world, id, path } = await worktreeWith(UNSAVEABLE);
  const before = picture(world, path);
  expect(await world.call('worktrees.remove', { id })).toEqual({
    removed: false,
    snapshotError: expect.stringContaining('broken'),
  });
  expect(picture(world, path)).toEqual(before);
  await expectSettled(world);
});

test('--force goes on without a snapshot, and keeps the branch', async () => {
  const { world, id } = await worktreeWith(UNSAVEABLE);
  expect(await world.call('worktrees.remove', { id, force: true })).toEqual({
    removed: true,
    snapshotError: expect.any(String),
  });
  expect(await expectSettled(world, { branches: ['openclaw/task'] })).toEqual([]);
});

test('--force still takes a snapshot when it can', async () => {
  const { world, id } = await worktreeWith({ work: 'echo edit >a.txt' });
  const { snapshotRef } = await world.call('worktrees.remove', { id, force: true });
  expect(world.sh(`git show ${snapshotRef}:a.txt`)).toBe('edit');
});

test.each(['on a stick', `openclaw pid=${process.pid}`])(
  '--force does not override the lock "%s"',
  async (reason) => {
    const { world, id } = await worktreeWith({ work: `git worktree lock --reason '${reason}' .` });
    await expect(world.call('worktrees.remove', { id, force: true })).rejects.toMatchObject({
      code: 'locked',
    });
  },
);

test("someone else's worktree on an unplugged disk stays registered", async () => {
  const { world, id } = await worktreeWith({
    source: 'git worktree add -q "$ROOT/usb"; mv "$ROOT/usb" "$ROOT/away"',
  });
  await world.call('worktrees.remove', { id });
  await world.call('worktrees.restore', { id });
  await world.call('worktrees.gc');
  await world.call('state.doctor', { fix: true });
  expect(world.sh('mv ../away ../usb; git -C ../usb branch --show-current')).toBe('usb');
});

test('a snapshot whose manifest is damaged can be purged', async () => {
  const { world, id } = await worktreeWith({});
  await world.call('worktrees.remove', { id });
  fs.writeFileSync(join(world.state, 'snapshots', id, 'manifest.json'), 'null');
  await expect(world.call('worktrees.restore', { id })).rejects.toThrow('manifest.json');
  await world.call('worktrees.purge', { id });
  expect(await expectSettled(world)).toEqual([]);
});

test.each([
  ['a.txt', { work: 'git update-index --assume-unchanged a.txt; echo x >a.txt' }],
  ['b.txt', { work: 'git update-index --skip-worktree b.txt; echo x >b.txt' }],
  ['unlisted', { work: 'git config status.showUntrackedFiles no; echo x >unlisted' }],
  ['src/c.txt', { work: 'git config core.fileMode false; chmod +x src/c.txt' }],
  [
    'unmonitored',
    {
      source: `commit unmonitored old; printf '#!/bin/sh\\nprintf "token\\\\0"\\n' >"$ROOT/monitor"; chmod +x "$ROOT/monitor"
        git config core.fsmonitor "$ROOT/monitor"`,
      work: 'touch -t 202001010000 unmonitored; git status; git status; echo x >unmonitored',
    },
  ],
  [
    'stripped',
    {
      source: `git config filter.strip.clean 'sed /result/d'; commit .gitattributes 'stripped filter=strip'; commit stripped code`,
      work: 'echo result >>stripped; git add stripped',
    },
  ],
  ['.env', { source: 'echo .env >.worktreeinclude; echo old >.env', work: 'echo new >.env' }],
  ['bisect', { work: 'git bisect start' }],
  ['1 commit', { work: 'commit b.txt work; git checkout -q --detach main' }],
  ['neither pushed nor merged', { work: 'git checkout -q --detach; commit b.txt work' }],
  [
    'submodule with unpushed work',
    {
      source: SUBMODULE,
      work: 'git submodule -q update --init; cd lib; git checkout -qb mine; commit x x; git checkout -q -',
    },
  ],
  [
    'file (lib)',
    {
      source: SUBMODULE,
      work: 'git submodule -q update --init; git config --global status.showUntrackedFiles no; echo x >lib/x',
    },
  ],
])('--if-lossless keeps a worktree, naming "%s"', async (named, scripts) => {
  const { world, id } = await worktreeWith(scripts);
  await expect(world.call('worktrees.remove', { id, ifLossless: true })).rejects.toMatchObject({
    code: 'not-lossless',
    message: expect.stringContaining(named),
  });
});

test('--if-lossless removes a worktree whose commits are merged, and still saves ignored files', async () => {
  const task = await worktreeWith({
    work: 'commit b.txt work; echo x >run.log; git -C "$REPO" merge -q openclaw/task',
  });
  const { world, id, path } = task;
  await roundTrip(task);
  expect(await world.call('worktrees.remove', { id, ifLossless: true })).toMatchObject({ removed: true });
  await world.call('worktrees.restore', { id });
  expect(world.sh('cat run.log', path)).toBe('x');
});
