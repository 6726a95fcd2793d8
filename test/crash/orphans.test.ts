import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expectSettled } from '../support/crash.ts';
import { World } from '../support/world.ts';

test('recovery waits for a git that has outlived the command', async () => {
  const world = new World();
  // This git kills its caller, and makes the branch only once recovery holds the worktree's place.
  const slowGit = `#!/bin/sh
case "$*" in *"update-ref --create-reflog"*)
  kill -9 $PPID; until [ -e "$ROOT/go" ]; do sleep 0.02; done;;
esac
exec "${world.sh('command -v git')}" "$@"`;
  world.write(join(world.root, 'bin/git'), slowGit, 0o755);
  const env = { PATH: `${world.root}/bin:${world.env.PATH}` };
  expect((await world.cli(['create', '--name', 'task'], { env })).signal).toBe('SIGKILL');
  world.sh('rm locks/place-*', world.state);
  const settling = expectSettled(world);
  await expect.poll(() => world.sh('ls locks', world.state)).toContain('place-');
  world.sh('touch "$ROOT/go"');
  expect(await settling).toEqual([]);
});
