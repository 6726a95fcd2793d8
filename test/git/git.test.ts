import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Git } from '../../source/git/git.ts';
import { findProgram } from '../../source/system/process.ts';
import { World } from '../support/world.ts';

test('a trace hears every call, with its folder, exit code and time', async () => {
  const world = new World();
  const calls = [];
  const git = Git.using(world.env, { trace: (call) => calls.push(call) }).in(world.repo);
  await git.attempt(['rev-parse', '--verify', '-q', 'nothing']);
  expect(calls).toEqual([
    { args: ['--version'], cwd: '/', code: 0, durationMs: expect.any(Number) },
    {
      args: ['rev-parse', '--verify', '-q', 'nothing'],
      cwd: world.repo,
      code: 1,
      durationMs: expect.any(Number),
    },
  ]);
});

test("another caller's git has that environment alone, and is asked its version only if it is another program", async () => {
  const world = new World();
  const verbs = [];
  const git = Git.using({ ...world.env, GIT_EDITOR: 'first' }, { trace: ({ args }) => verbs.push(args[0]) });
  await git.version();
  const same = git.forEnvironment({ ...world.env, GIT_EDITOR: 'second' });
  expect(await same.text(['var', 'GIT_EDITOR'])).toBe('second');
  expect(verbs).toEqual(['--version', 'var']);

  symlinkSync(findProgram('git', world.env), join(world.repo, 'git'));
  await git.forEnvironment({ ...world.env, PATH: world.repo }).version();
  expect(verbs).toEqual(['--version', 'var', '--version']);
});
