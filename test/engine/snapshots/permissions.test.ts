import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { expect } from 'vitest';
import { succeeds, testWith } from '../../support/needs.ts';
import { picture } from '../../support/picture.ts';
import { worktreeWith } from './round-trip.ts';

// Root ignores file permissions, unless it gives up its capabilities. It is then a user like any other.
const UNPRIVILEGED = process.getuid() === 0 ? ['setpriv', '--bounding-set=-all', '--inh-caps=-all'] : [];
const test = testWith('an unprivileged user', succeeds([...UNPRIVILEGED, 'true'].join(' ')));

function coppice(world, ...args) {
  const [program, ...rest] = [...UNPRIVILEGED, ...world.host.self, '--json', ...args];
  return JSON.parse(spawnSync(program, rest, { env: world.env, encoding: 'utf8' }).stdout);
}

for (const [what, work, name] of [
  ['folder', 'mkdir shut; echo x >shut/x; chmod 0 shut', 'shut'],
  ['ignored folder', 'mkdir notes; echo x >notes/x; chmod 0 notes', 'notes'],
  ['file', 'echo x >shut.txt; chmod 0 shut.txt', 'shut.txt'],
]) {
  test(`an unreadable ${what} stops the removal, and is named`, async () => {
    const { world, path } = await worktreeWith({ work });
    expect(coppice(world, 'remove', 'task')).toMatchObject({
      ok: false,
      error: { message: expect.stringContaining(name) },
    });
    expect(world.sh(`chmod 700 ${name}; grep -rh x ${name}; git branch --show-current`, path)).toBe(
      'x\nopenclaw/task',
    );
  });
}

test('--force removes a worktree with an unreadable folder', async () => {
  const { world, path } = await worktreeWith({ work: 'mkdir shut; echo x >shut/x; chmod 0 shut' });
  expect(coppice(world, 'remove', 'task', '--force')).toMatchObject({ removed: true });
  expect(fs.existsSync(path)).toBe(false);
  await expect.poll(() => world.sh('ls trash', world.state)).toBe('');
});

for (const setup of ['', 'echo script >>notes/deep/n; echo script >>src/c.txt']) {
  test(`read-only folders go and come back${setup && ', around a setup script'}`, async () => {
    const { world, path } = await worktreeWith({
      work: `mkdir -p notes/deep new; echo n >notes/deep/n; echo x >new/x; echo e >src/.env; echo edit >src/c.txt
        chmod 555 notes/deep notes new src .`,
    });
    if (setup) world.addScript('setup', setup);
    const before = picture(world, path);
    expect(coppice(world, 'remove', 'task')).toMatchObject({ removed: true });
    expect(coppice(world, 'restore', 'task')).toMatchObject({ path });
    expect(picture(world, path)).toEqual(before);
    await expect.poll(() => world.sh('ls trash', world.state)).toBe('');
  });
}
