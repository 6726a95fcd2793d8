import { expect, test } from 'vitest';
import { picture } from '../../support/picture.ts';
import { World } from '../../support/world.ts';

async function forecast(edits) {
  const world = new World();
  const names = {};
  const paths = [];
  for (const [name, edit] of Object.entries(edits)) {
    const { id, path } = await world.create(name);
    world.sh(edit, path);
    names[id] = name;
    paths.push(path);
  }
  const look = () => [world.sh('git count-objects'), ...paths.map((path) => picture(world, path))];
  const before = look();
  const { pairs, withTarget } = await world.call('worktrees.conflicts', { repoRoot: world.repo });
  expect(look()).toEqual(before);
  return [
    ...pairs.map(({ a, b, files }) => `${names[a]}+${names[b]}: ${files}`),
    ...withTarget.map(({ id, files }) => `${names[id]}: ${files}`),
  ];
}

const setLine = (line, text) => `sed -i.log '${line}s/.*/${text}/' a.txt`;

test('uncommitted edits conflict, and mere overlap does not', async () => {
  const edits = {
    one: setLine(1, 'A'),
    two: `${setLine(1, 'B')}; git commit -qam b`,
    far: setLine(3, 'C'),
    idle: ':',
  };
  expect(await forecast(edits)).toEqual(['one+two: a.txt']);
});

test('new files conflict only if they differ', async () => {
  expect(await forecast({ a: 'echo 1 >new', b: 'echo 1 >new', c: 'echo 2 >new' })).toEqual([
    'a+c: new',
    'b+c: new',
  ]);
});

test('deletions, renamed folders and a file against a folder are seen', async () => {
  const edits = {
    gone: 'rm b.txt',
    edit: 'echo e >b.txt',
    moved: 'git mv src lib',
    added: 'echo n >src/n',
    file: 'echo f >d',
    folder: 'mkdir d; echo f >d/f',
  };
  expect((await forecast(edits)).map((line) => line.split(':')[0])).toEqual([
    'gone+edit',
    'moved+added',
    'file+folder',
  ]);
});

test('a conflict with the target is reported, and a broken worktree stops nothing', async () => {
  const world = new World();
  const [task, broken] = [await world.create(), await world.create('broken')];
  world.sh(setLine(1, 'A'), task.path);
  world.sh(`${setLine(1, 'M')}; git commit -qam m; rm -rf "${broken.path}"`);
  expect((await world.json(['conflicts'])).json).toEqual({
    pairs: [],
    withTarget: [{ id: task.id, files: ['a.txt'] }],
  });
});

test('a forecast that is called off reads no further worktree', async () => {
  const world = new World();
  const calledOff = new AbortController();
  for (let n = 0; n < 12; n++)
    world.sh('echo junk >"$(git rev-parse --git-path index)"', (await world.create(`t${n}`)).path);
  let leftOut = 0;
  const onNotice = () => {
    leftOut++;
    calledOff.abort();
  };
  const forecasting = world.call('worktrees.conflicts', {}, { signal: calledOff.signal, onNotice });
  await expect(forecasting).rejects.toThrow(/abort|interrupt/i);
  expect(leftOut).toBeLessThanOrEqual(4);
});

test('work inherited from a base counts, since a merge would land it', async () => {
  const world = new World();
  world.addShellAgent();
  world.sh('echo other >a.txt', (await world.create('other')).path);
  const { key, worktree } = await world.call('sessions.create', { worktree: true });
  world.sh('echo parent >a.txt', worktree.path);
  const task = { title: 'child', prompt: 'true', tldr: 'Why', cwd: world.repo, sessionKey: key };
  const { taskId } = await world.call('taskSuggestions.create', task);
  await world.call('taskSuggestions.accept', { taskId, from: 'session' });
  const [child, , other] = await world.records();
  world.sh('echo own >own.txt', child.path);
  const { pairs } = await world.call('worktrees.conflicts');
  expect(pairs.filter(({ a, b }) => [a, b].includes(child.id))).toEqual([
    { a: other.id, b: child.id, files: ['a.txt'] },
  ]);
});
