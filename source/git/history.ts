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

/** Commits on a branch, in the stash or at HEAD that no remote or tag has. */
export async function hasUnpushedWork(git: Git): Promise<boolean> {
  return (await git.text(['rev-list', '-1', '--all', '--not', '--remotes', '--tags'])) !== '';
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

/** The newest `limit` commits that `tip` has and `fork` lacks, oldest first. */
export async function readMessages(git: Git, tip: string, fork: string, limit: number) {
  const format = ['--no-commit-header', '--encoding=UTF-8', '--format=%an%n%ae%n%aI%n%B%x00'];
  const listing = await git.text(['rev-list', `-${limit}`, '--reverse', ...format, tip, `^${fork}`, '--']);
  return listing
    .split(/\0\n?/)
    .filter(Boolean)
    .map((record) => {
      const [name = '', email = '', date = '', ...lines] = record.split('\n');
      return { author: { name, email, date }, message: lines.join('\n').trim() };
    });
}
