import fc from 'fast-check';
import { test } from 'vitest';
import { World } from '../../support/world.ts';
import { roundTrip, worktreeWith } from './round-trip.ts';

const SEQUENCES = Number(process.env.COPPICE_TEST_SEQUENCES ?? 15);
const SEED = Number(process.env.COPPICE_TEST_SEED ?? 1);

const path = fc.constantFrom(
  'a.txt',
  'b.txt',
  'src',
  'src/c.txt',
  'src/new',
  'new',
  'new/deep/é',
  '.env',
  'notes/n',
  "'two words'",
);
const content = fc.constantFrom('', 'one\\n', 'two\\n', 'dos\\r\\n', '\\0\\377', 'no end');
const branch = fc.constantFrom('side', 'other', 'openclaw/task');
const step = (arbitraries, write) => fc.tuple(...arbitraries).map((values) => write(...values));

const edit = step([path, content], (to, text) => `put ${to} '${text}'`);
const onFiles = fc.oneof(
  step([path], (at) => `rm -rf ${at}`),
  step([path], (at) => `mkdir -p ${at}`),
  step([path, path], (from, to) => `mv ${from} ${to}`),
  // Relative, so that it leads nowhere outside the worktree.
  step([path, path], (to, at) => `rm -rf ${at}; ln -s ${to} ${at}`),
  step([fc.constantFrom('u+x', 'go-rwx', 'g+w', 'a+x'), path], (mode, at) => `chmod ${mode} ${at}`),
);
const onIndex = fc.oneof(
  step(
    [
      fc.constantFrom(
        'add -f',
        'add -N',
        'rm -r --cached',
        'reset --',
        'checkout --',
        'update-index --chmod=+x',
      ),
      path,
    ],
    (command, at) => `git ${command} ${at}`,
  ),
  step(
    [fc.constantFrom('assume-unchanged', 'skip-worktree'), path],
    (flag, at) => `git update-index --${flag} ${at}`,
  ),
  step([path, path], (from, to) => `git mv ${from} ${to}`),
  fc.constantFrom(
    'git add -A',
    'git update-index --split-index',
    'git sparse-checkout set new',
    'git stash -u',
  ),
);
const onHistory = fc.oneof(
  step([path, content], (to, text) => `put ${to} '${text}'; git add -A; git commit -m work`),
  step([branch], (name) => `git checkout ${name} || git checkout -b ${name}`),
  fc.constantFrom(
    'git commit -m staged',
    'git commit --amend -m amended',
    'git checkout --detach',
    'git checkout --orphan fresh',
    'git reset --hard HEAD~',
    'git reset --soft HEAD~',
    'git branch -u main',
  ),
);
const halfFinished = fc.constantFrom(
  'git merge side',
  'git merge --no-commit --no-ff --autostash side',
  'git rebase --autostash side',
  'git rebase --apply side',
  'GIT_SEQUENCE_EDITOR="echo break >>" git rebase -i --autostash main',
  'git cherry-pick main..side',
  'git revert --no-commit HEAD',
  'git format-patch --stdout main..side | git am -3',
  'git bisect start side main',
  'git stash pop',
);
const steps = fc.array(fc.oneof(edit, edit, onFiles, onIndex, onHistory, halfFinished), {
  maxLength: 16,
  size: 'max',
});
const settings = fc.subarray(['core.autocrlf true', 'core.fileMode false', 'core.untrackedCache true']);

const BYSTANDERS = 'echo 0 >src/0.txt; echo z >src/z.txt; git add src; git commit -qm bystanders';
// A step that git or the shell refuses leaves a state like any other.
const START = `put() { mkdir -p "$(dirname "$1")"; printf "$2" >"$1"; }; diverge; set +e`;

test('after any sequence of work, remove and restore change nothing', {
  timeout: 60_000 * SEQUENCES,
}, async () => {
  const property = fc.asyncProperty(settings, steps, async (chosen, script) => {
    const world = new World();
    const source = [BYSTANDERS, ...chosen.map((setting) => `git config ${setting}`)].join('\n');
    await roundTrip(await worktreeWith({ source, work: [START, ...script, 'true'].join('\n') }, world));
    await world.close();
  });
  await fc.assert(property, {
    numRuns: SEQUENCES,
    seed: SEED,
    includeErrorInReport: true,
    endOnFailure: SEQUENCES > 100,
  });
});
