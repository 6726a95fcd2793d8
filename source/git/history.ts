import type { Git } from './git.ts';

/** What counts as somewhere else. */
export type Elsewhere = { commits?: readonly string[]; branchesExcept?: readonly string[] };

/** How many commits of `tips` are on no remote, and nowhere in `elsewhere`. */
export async function countUnshared(
  git: Git,
  tips: readonly string[],
  elsewhere: Elsewhere = {},
): Promise<number> {
  const { commits = [], branchesExcept } = elsewhere;
  const local = branchesExcept
    ? [...branchesExcept.map((name) => `--exclude=${name}`), '--branches', '--tags']
    : [];
  return Number(
    await git.text(['rev-list', '--count', ...tips, '--not', '--remotes', ...local, ...commits, '--']),
  );
}

export async function isAncestor(git: Git, commit: string, of: string): Promise<boolean> {
  return commit === of || (await git.optional(['merge-base', '--is-ancestor', commit, of])) !== undefined;
}

/** As `isAncestor`, for a commit that may have been rebased away and collected. */
export function stillHolds(git: Git, tip: string, commit: string): Promise<boolean> {
  return isAncestor(git, commit, tip).catch((error) => ifCollected(git, [commit, tip], error, false));
}

/** Gives `answer` if the repository lacks one of `commits`. Any other failure may pass, and is no answer. */
export async function ifCollected<Answer>(
  git: Git,
  commits: readonly string[],
  error: unknown,
  answer: Answer,
) {
  for (const commit of commits)
    if ((await git.optional(['cat-file', '-e', commit])) === undefined) return answer;
  throw error;
}

/** How many commits `tips` have that `commit` lacks. */
export async function countLacking(git: Git, commit: string, tips: readonly string[]): Promise<number> {
  return Number(await git.text(['rev-list', '--count', ...tips, `^${commit}`, '--']));
}

/** Commits on a branch that no remote has, or elsewhere that no remote, tag or fetch accounts for. */
export async function hasUnpushedWork(git: Git): Promise<boolean> {
  // A pinned dependency has HEAD at a tag, or at a commit that was fetched by its id.
  const found = await Promise.all([
    git.text(['rev-list', '-1', '--branches', '--not', '--remotes', '--']),
    git.text([
      'rev-list',
      '-1',
      '--ignore-missing',
      '--all',
      '--not',
      '--remotes',
      '--tags',
      'FETCH_HEAD',
      '--',
    ]),
  ]);
  return found.some(Boolean);
}

/** The stash's commits, newest first. There must be one. */
export function listStashes(git: Git): Promise<string[]> {
  return git.lines(['rev-list', '--walk-reflogs', 'refs/stash', '--']);
}

/** The remote branches that contain `commit`. */
export function remotesContaining(git: Git, commit: string): Promise<string[]> {
  return git.lines(['for-each-ref', '--format=%(refname:lstrip=2)', '--contains', commit, 'refs/remotes/']);
}

/** When HEAD's commit was made, or 0 if there is none. */
export async function lastCommitTime(git: Git): Promise<number> {
  const { stdout } = await git.attempt([
    'rev-list',
    '-1',
    '--no-commit-header',
    '--format=%ct',
    'HEAD',
    '--',
  ]);
  return Number(stdout.toString()) * 1000;
}

export type Author = { name: string; email: string; date: string };

/** The newest `limit` commits that `tip` has and all of `others` lack, oldest first. */
export async function readMessages(git: Git, tip: string, others: readonly string[], limit: number) {
  const format = ['--no-commit-header', '--encoding=UTF-8', '--format=%an%n%ae%n%aI%n%B%x00'];
  const listing = await git.text([
    'rev-list',
    `-${limit}`,
    '--reverse',
    ...format,
    tip,
    '--not',
    ...others,
    '--',
  ]);
  return listing
    .split(/\0\n?/)
    .filter(Boolean)
    .map((record) => {
      const [name = '', email = '', date = '', ...lines] = record.split('\n');
      return { author: { name, email, date }, message: lines.join('\n').trim() };
    });
}
