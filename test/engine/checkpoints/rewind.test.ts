import { expect, test } from 'vitest';
import { startTurns } from '../../support/turns.ts';
import { World } from '../../support/world.ts';
import { HOLD, release } from '../../tui/open.ts';

test('a rewind goes to either end of a turn, keeps the later ones, and is undone', async () => {
  const { sh, send, turns, rewind, undo, held } = await startTurns();
  await send('echo staged >a.txt; git add a.txt; echo more >>a.txt; echo new >new; chmod 600 new');
  const afterFirst = held();
  sh('echo mine >mine');
  const beforeSecond = held();
  await send('git add -A; git commit -qm all; rm -r src; ln -s a.txt src');
  sh('echo later >later');
  const present = held();

  expect(await rewind({ dryRun: true })).toMatchObject({ turn: 2, edge: 'start', droppedCommits: 1 });
  expect(held()).toEqual(present);
  await rewind();
  expect(held()).toEqual(beforeSecond);
  expect(await rewind({ before: 2 })).toMatchObject({ changed: false });
  await rewind({ to: 1 });
  expect(held()).toEqual(afterFirst);
  await undo();
  await undo();
  expect(held()).toEqual(present);
  // Both states that it left held work that no turn ended with.
  expect((await turns()).map(({ kind }) => kind)).toEqual(['turn', 'turn', 'rewind', 'rewind']);
  await expect(rewind({ to: 9 })).rejects.toThrow('has no turn 9: its last is 4');
  await expect(rewind({ to: 1, before: 1 })).rejects.toThrow('not both');
});

test('ignored files stay, also when the turn changed what is ignored', async () => {
  const { sh, send, rewind } = await startTurns();
  sh('mkdir notes; echo idea >notes/idea');
  await send(': >.gitignore; echo made >made');
  await rewind();
  expect(sh('git status --porcelain --ignored; cat notes/idea')).toBe('!! notes/\nidea');
});

test('a file whose line endings git would have left alone is no part of a turn that only touched it', async () => {
  const { sh, send, turns } = await startTurns();
  sh(String.raw`printf 'dos\r\n' >dos; git add dos; echo '* text=auto' >.gitattributes`);
  await send('touch -t 200001010000 dos');
  expect((await turns())[0].files).toEqual([]);
});

test('undo refuses to overwrite later work, and keeps work on other files', async () => {
  const { sh, send, rewind, undo } = await startTurns();
  await send('echo agent >a.txt');
  await rewind();
  sh('echo mine | tee a.txt >b.txt');
  await expect(undo()).rejects.toThrow(/would overwrite later work.*a\.txt/);
  sh('git checkout -q a.txt');
  await undo();
  expect(sh('cat a.txt b.txt')).toBe('agent\nmine');
});

test('it refuses during a turn, names pushed commits, and tells the agent once', async () => {
  const world = new World();
  world.addOrigin();
  const { key, sh, send, turns, rewind } = await startTurns(world);
  const turn = send(`git commit -qm work --allow-empty; git push -q origin HEAD; ${HOLD}`);
  await expect.poll(turns).toHaveLength(1);
  await expect(rewind()).rejects.toThrow('in the middle of a turn');
  release(world);
  await turn;
  expect(await rewind()).toMatchObject({ droppedCommits: 1, pushedTo: ['origin/openclaw/task'] });

  world.addAgent('main', '[agent]\ncommand = ["sh", "-c", "cat >>\\"$ROOT/heard\\""]\n');
  await world.call('sessions.send', { key, message: 'First.', wait: true });
  await send('Second.');
  expect(sh('cat "$ROOT/heard"')).toMatch(/^[^\n]*rewind[^\n]*before turn 1[^\n]*\n\nFirst\.\s*Second\.$/);
});

test('the commands take a checkpoint in any worktree, list it harmlessly, and come back to it', async () => {
  const world = new World();
  const { path } = await world.create();
  const say = async (...args) => (await world.cli(args)).stdout.trim();
  world.sh('echo good >a.txt', path);
  expect(await say('checkpoint', 'task', '--label', 'good\x1b[2J')).toContain('rewind task --to 1');
  expect(await say('turns', 'task')).toMatch(/^1 +1 file \+1 -3 +\[good␛\[2J\]$/);
  world.sh('echo bad >a.txt', path);
  expect(await say('rewind', 'task')).toContain('Rewound task to the end of turn 1');
  expect(world.sh('cat a.txt', path)).toBe('good');
  expect((await world.cli(['rewind', 'task', '--to', 'last'])).code).toBe(2);
});
