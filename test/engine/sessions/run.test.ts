import fs from 'node:fs';
import { expect, test } from 'vitest';
import { isAlive } from '../../../source/system/process-tree.ts';
import { World } from '../../support/world.ts';

const run = (world, script, options = {}) =>
  world.call('sessions.run', { cwd: world.repo, command: ['sh', '-c', script], ...options });

test('a success is merged, with an event for every stage', async () => {
  const world = new World();
  const { code, json, stderr } = await world.json([
    'run',
    '--agent',
    'My_Agent!!!',
    '--merge',
    '--',
    'sh',
    '-c',
    'echo noise; echo x >x',
  ]);
  expect([code, json]).toMatchObject([
    0,
    { exit: 'success', outcome: 'merged', attempts: 1, worktree: { ownerKind: 'session' } },
  ]);
  expect(json.worktree.branch).toBe(json.worktree.name.replace('my-agent-', 'wt/my-agent/'));
  expect([stderr.includes('noise\n'), world.sh('cat x')]).toEqual([true, 'x']);
  expect((await world.call('events.list')).events.map(({ type }) => type)).toEqual([
    'create',
    'copy',
    'setup',
    'execute-start',
    'execute-end',
    'dry-run',
    'merge',
    'snapshot',
    'cleanup',
  ]);
});

test.each([
  ['true', {}, { exit: 'success', outcome: 'cleaned' }],
  ['touch x', {}, { exit: 'success', outcome: 'kept' }],
  [
    'touch x; exit 1',
    { merge: true },
    { exit: 'error', outcome: 'kept', reason: 'command exited with code 1' },
  ],
  ['kill -9 $$', {}, { exit: 'error', outcome: 'cleaned', reason: 'command was ended by SIGKILL' }],
  ['exit 3', { merge: true, cleanup: true }, { exit: 'keep-alive', outcome: 'kept' }],
  ['touch x; exit 75', { merge: true }, { exit: 'error', outcome: 'kept', attempts: 3 }],
  ['test -e x || { touch x; exit 75; }', {}, { exit: 'success', attempts: 2 }],
])('%s with %j', async (script, options, result) => {
  const world = new World();
  const answer = await run(world, script, options);
  expect(answer).toMatchObject(result);
  expect(fs.existsSync(answer.worktree.path)).toBe(answer.outcome === 'kept');
  expect(world.sh('git rev-list --count main; git worktree list --porcelain | grep locked || true')).toBe(
    '1',
  );
});

test('cleanup commits a success to a branch that stays', async () => {
  const world = new World();
  const { outcome, worktree } = await run(world, 'echo x >x', { cleanup: true });
  expect([outcome, world.sh(`git show ${worktree.branch}:x`)]).toEqual(['cleaned', 'x']);
});

test('a merge that would harm the user is refused, and the run kept for a person', async () => {
  const world = new World();
  world.sh('echo mine >b.txt');
  const { code, json } = await world.json([
    'run',
    '--merge',
    '--cleanup',
    '--',
    'sh',
    '-c',
    'echo agent >b.txt',
  ]);
  expect([code, json]).toMatchObject([
    3,
    { exit: 'success', outcome: 'kept', reason: expect.stringContaining('b.txt') },
  ]);
  expect(world.sh(`cat b.txt "${json.worktree.path}/b.txt"`)).toBe('mine\nagent');
});

test('a run builds on what earlier runs merged, and is locked while it runs', async () => {
  const world = new World();
  world.addOrigin();
  await run(world, 'echo api >api', { merge: true });
  await run(world, 'cat api "$(git rev-parse --git-dir)/locked" >client', { merge: true });
  expect(world.sh('cat client')).toBe(`api\nopenclaw pid=${process.pid}`);
});

test("an agent's file gives its settings, and its prompt arrives on stdin", async () => {
  const world = new World();
  world.sh(
    'echo ok >.env; echo secret >"$ROOT/secret"; ln -s "$ROOT/secret" .env.link; head -c 2000000 /dev/zero >.env.big; echo p >plain',
  );
  world.addShellAgent(
    'worktree_auto_merge = true\nworktree_copy_files = [".env", "plain", ".env.link", ".env.big", "../secret", "/etc/hostname"]',
  );
  expect((await world.call('sessions.run', { prompt: 'ls -d .env* plain >listing' })).outcome).toBe('merged');
  expect(world.sh('cat listing; git ls-files plain')).toBe('.env\nplain');
  expect(world.notices.filter((notice) => notice.startsWith('warning: worktree_copy_files'))).toHaveLength(4);
});

test('without a worktree nothing is committed, merged or removed', async () => {
  const world = new World();
  world.addShellAgent('worktree_enabled = false');
  const result = await world.call('sessions.run', { prompt: 'touch x', merge: true, cleanup: true });
  expect([result.outcome, result.worktree, world.sh('git status --porcelain')]).toEqual([
    'kept',
    undefined,
    '?? x',
  ]);
});

test('a branch "wt" is named, and nothing is left', async () => {
  const world = new World();
  world.sh('git branch wt');
  await expect(run(world, 'true')).rejects.toThrow('The branch "wt" leaves no room');
  expect([await world.records(), (await world.call('sessions.list')).sessions]).toEqual([[], []]);
});

test('the limits hold under a race', async () => {
  const world = new World();
  world.configure('[runs]\nmax_per_agent = 2\nmax_total = 3');
  const start = (agent) => world.json(['run', '--agent', agent, '--', 'touch', 'x']);
  const codes = async (agents) =>
    (await Promise.all(agents.map(start))).map(({ json }) => json.error?.code ?? 'ran').sort();
  expect(await codes(['a', 'a', 'a', 'a'])).toEqual(['limit', 'limit', 'ran', 'ran']);
  expect(await codes(['b', 'c'])).toEqual(['limit', 'ran']);
});

test('a time-out is an error', async () => {
  const world = new World();
  world.configure('[runs]\ntimeout_seconds = 0.2');
  expect(await run(world, 'sleep 600')).toMatchObject({ exit: 'error', reason: 'command timed out' });
});

const STUBBORN = `const { spawn } = require('child_process');
  const child = spawn('sh', ['-c', 'trap "" TERM; echo "pids $$ $PPID"; exec sleep 600'], { detached: process.argv[1] === 'escaping', stdio: 'inherit' });
  require('fs').writeFileSync('x', '');`;

test.each([
  ['SIGINT', 'escaping', 'stopped'],
  ['SIGKILL', 'staying', 'interrupted'],
])('%s ends the whole process tree and keeps the work', async (signal, child, state) => {
  const world = new World();
  const running = world.start(['run', '--json', '--cleanup', '--', process.execPath, '-e', STUBBORN, child]);
  await expect.poll(() => running.output.stderr).toMatch(/pids \d+ \d+\n/);
  const [{ path }] = await world.records();
  await expect.poll(() => fs.existsSync(`${path}/x`)).toBe(true);
  process.kill(-running.child.pid, signal);
  await running.finished;
  await expect
    .poll(() => /pids (\d+) (\d+)/.exec(running.output.stderr).slice(1).map(Number).filter(isAlive))
    .toEqual([]);
  expect((await world.call('sessions.list')).sessions).toMatchObject([{ state }]);
  expect((await world.call('worktrees.status')).worktrees[0].status).toSatisfy(
    ({ state, lock }) => state === 'dirty' && !lock,
  );
});

test('a flood of output fits in a small heap and a bounded log', async () => {
  const world = new World();
  const args = [
    'run',
    '--json',
    '--',
    'sh',
    '-c',
    'yes "a line of output" | head -c 300000000; echo the end',
  ];
  const { stdout } = await world.cli(args, {
    stdio: ['ignore', 'pipe', 'ignore'],
    env: { NODE_OPTIONS: '--max-old-space-size=64' },
  });
  const { items } = await world.call('sessions.transcript', { key: JSON.parse(stdout).sessionKey });
  expect(items.at(-1).text).toMatch(/the end\n$/);
  expect(Number(world.sh('cat "$COPPICE_STATE_DIR"/transcripts/* | wc -c'))).toBeLessThan(9 * 1024 * 1024);
});

test('20 runs at once leave the target with exactly the good ones, and lose none of the others', async () => {
  const world = new World();
  world.addScript('check', '! ls bad-* 2>/dev/null');
  world.sh('echo mine >>b.txt');
  const base = world.sh('git tag base; git rev-parse HEAD');
  const kinds = ['good', 'good', 'clash', 'fail', 'bad'];
  const scripts = { good: 'true', clash: 'echo $0 >a.txt', fail: 'exit 1', bad: 'touch bad-$0' };
  const results = await Promise.all(
    [...Array(20).keys()].map(async (n) => {
      const kind = kinds[n % 5];
      const script = `git merge-base --is-ancestor HEAD ${base} || git reset -q --hard base; echo $0 >work-$0; ${scripts[kind]}`;
      return {
        n,
        kind,
        ...(await world.json(['run', '--merge', '--agent', `a${n % 4}`, '--', 'sh', '-c', script, `${n}`]))
          .json,
      };
    }),
  );
  const outcomes = (kind) =>
    results
      .filter((result) => result.kind === kind)
      .map(({ outcome }) => outcome)
      .sort();
  expect(kinds.slice(1).map(outcomes)).toEqual([
    Array(8).fill('merged'),
    ['conflicts', 'conflicts', 'conflicts', 'merged'],
    Array(4).fill('kept'),
    Array(4).fill('check-failed'),
  ]);
  const merged = results.filter(({ outcome }) => outcome === 'merged').map(({ n }) => `work-${n}`);
  expect(world.sh('git ls-files "work-*" "bad-*"').split('\n')).toEqual(merged.sort());
  for (const { n, worktree, reason } of results.filter(({ outcome }) => outcome !== 'merged')) {
    expect([world.sh(`cat work-${n}`, worktree.path), reason]).toEqual([`${n}`, expect.any(String)]);
  }
  expect(world.sh('git status --porcelain; git fsck --no-dangling')).toBe('M b.txt');
});

test('work that the agent has pushed is still merged', async () => {
  const world = new World();
  world.addOrigin();
  const { outcome } = await run(world, 'echo x >x; git add x; git commit -qm x; git push -q origin HEAD', {
    merge: true,
  });
  expect([outcome, world.sh('cat x')]).toEqual(['merged', 'x']);
});

test('a relative program is looked for where it will run', async () => {
  const world = new World();
  const command = (program) => world.json(['run', '--', program]);
  expect((await command('out/tool')).json.error.code).toBe('agent-unusable');
  expect(await world.records()).toEqual([]);
  world.addScript(
    'setup',
    'mkdir node_modules; printf "#!/bin/sh\\n" >node_modules/tool; chmod +x node_modules/tool',
  );
  expect((await command('node_modules/tool')).json.exit).toBe('success');
  for (const program of ['./nothing', 'a.txt/tool']) {
    const reason = expect.stringContaining('could not be started');
    expect((await command(program)).json).toMatchObject({ exit: 'error', outcome: 'cleaned', reason });
  }
});
