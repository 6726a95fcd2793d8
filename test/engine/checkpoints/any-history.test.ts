import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startTurns } from '../../support/turns.ts';

const SEQUENCES = Number(process.env.COPPICE_TEST_SEQUENCES ?? 3);
const SEED = Number(process.env.COPPICE_TEST_SEED ?? 1);

const path = fc.constantFrom('a.txt', 'b.txt', 'src', 'src/c.txt', 'new', 'new/deep/é', "'two words'");
const content = fc.constantFrom('', 'one\\n', 'dos\\r\\n', '\\0\\377', 'no end');
const edit = fc
  .tuple(path, content)
  .map(([to, text]) => `mkdir -p "$(dirname ${to})"; printf '${text}' >${to}`);
const command = fc.oneof(
  edit,
  edit.map((script) => `${script}; git add -A; git commit -m work`),
  fc.tuple(path, path).map(([from, to]) => `mv ${from} ${to}`),
  path.map((at) => `rm -rf ${at}; ln -s nowhere ${at}`),
  fc
    .tuple(fc.constantFrom('rm -rf', 'chmod u+x', 'git add', 'git add -N', 'git rm -r --cached'), path)
    .map((words) => words.join(' ')),
  fc.constantFrom(
    'git commit --amend -m amended',
    'git reset --hard HEAD~',
    'git checkout --detach',
    'git checkout -B openclaw/task',
    'git stash -u; git stash clear',
    'git merge side',
    'git rebase side',
  ),
);
// A command that git or the shell refuses leaves a state like any other.
const script = fc
  .array(command, { minLength: 1, maxLength: 3 })
  .map((lines) => [...lines, 'true'].join('\n'));
const step = fc.oneof(
  { weight: 3, arbitrary: fc.record({ turn: script }) },
  { weight: 1, arbitrary: fc.record({ byHand: script }) },
  { weight: 2, arbitrary: fc.record({ rewind: fc.nat(100) }) },
  { weight: 3, arbitrary: fc.constantFrom({ undo: true }, { remove: true }, { collect: true }) },
);

const SIDE = 'git checkout -qb side; echo side >a.txt; git commit -qam side; git checkout -q -';
const COLLECT = 'git reflog expire --expire=now --all; git gc -q --prune=now';

async function play(steps) {
  const { world, id, sh, send, turns, rewind, undo, held } = await startTurns();
  world.sh(SIDE);
  /** Each state that has been checkpointed, with the parameters of the rewind to it. */
  const points = [];
  /** What each rewind left, for as long as no work has followed it. */
  let undoable = [];
  const goTo = async ({ params, state }) => {
    const [left, listed] = [held(), (await turns()).length];
    if ((await rewind(params)).changed) undoable.push(left);
    expect(held()).toEqual(state);
    if (!points.some((point) => JSON.stringify(point.state) === JSON.stringify(left)))
      points.push({ params: { to: listed + 1 }, state: left });
  };
  for (const each of [{ turn: 'echo first >b.txt' }, ...steps]) {
    if (each.turn || each.byHand) undoable = [];
    if (each.turn) {
      const n = (await turns()).length + 1;
      points.push({ params: { before: n }, state: held() });
      await send(each.turn);
      points.push({ params: { to: n }, state: held() });
    } else if (each.byHand) sh(`set +e\n${each.byHand}`);
    else if (each.rewind !== undefined) await goTo(points[each.rewind % points.length]);
    else if (each.collect) world.sh(COLLECT);
    else if (each.remove) {
      await world.call('worktrees.remove', { id });
      world.sh(COLLECT);
      await world.call('worktrees.restore', { id });
    } else if (undoable.length > 0) {
      await undo();
      expect(held()).toEqual(undoable.pop());
    }
  }
  world.sh(COLLECT);
  // This also reaches the points that it adds.
  for (const point of points) await goTo(point);
  world.sh('git fsck --no-dangling --no-progress');
  await world.close();
}

test('after any turns, rewinds, undos, removals and collections, every checkpoint is reached exactly', {
  timeout: 120_000 * SEQUENCES,
}, async () => {
  await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 6, maxLength: 12 }), play), {
    numRuns: SEQUENCES,
    seed: SEED,
    includeErrorInReport: true,
    endOnFailure: true,
  });
});
