import { joinWithNul, type RawPath } from '../system/raw-path.ts';
import type { GitConfig } from './config.ts';
import { type Git, gitFailure } from './git.ts';
import type { Author } from './history.ts';
import { HEADS } from './refs.ts';

export type MergedTree = { tree: string; conflicts: string[] };

/** Merges two commits, given by id, in the object store, touching no checkout. */
export async function mergeTrees(
  git: Git,
  ours: string,
  theirs: string,
  strategyOptions: readonly string[] = [],
): Promise<MergedTree> {
  const options = strategyOptions.map((option) => `--strategy-option=${option}`);
  const args = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', ...options, ours, theirs];
  const result = await git.attempt(args);
  const [tree = '', ...names] = result.stdout.toString().split('\0').filter(Boolean);
  // It exits with 1 for a conflict and for some failures alike.
  if (result.code > 1 || !/^[0-9a-f]{40,}$/.test(tree)) throw gitFailure(args, result);
  // Where a file meets a folder, git names the file after the side that it came from.
  const conflicts = new Set(names.map((name) => name.replace(new RegExp(`~(${ours}|${theirs})$`), '')));
  // A few conflicts, such as a folder split by renames, belong to no one file.
  return { tree, conflicts: result.code === 1 && conflicts.size === 0 ? ['.'] : [...conflicts] };
}

export async function takesStrategyOptions(git: Git): Promise<boolean> {
  return (await git.version()).localeCompare('2.44', 'en', { numeric: true }) >= 0;
}

export type Commit = { id: string; parents: string[]; subject: string };

/** What `tips` have and `exclude` lacks, newest first. A tip that has been collected is passed over. */
export async function listCommits(git: Git, tips: readonly string[], exclude: string): Promise<Commit[]> {
  if (tips.length === 0) return [];
  const format = ['--no-commit-header', '--encoding=UTF-8', '--format=%H%x00%P%x00%s'];
  const input = [...tips, `^${exclude}`, ''].join('\n');
  const rows = await git.lines(['rev-list', '--topo-order', '--ignore-missing', ...format, '--stdin'], {
    input,
  });
  return rows.map((row) => {
    const [id = '', parents = '', subject = ''] = row.split('\0');
    return { id, parents: parents.split(' '), subject };
  });
}

/** The branch that was once called `name`, as its reflog tells. */
export async function renamedBranch(git: Git, name: string): Promise<string | undefined> {
  const search = ['--fixed-strings', `--grep-reflog=: renamed ${HEADS}${name} to `];
  const { stdout } = await git.attempt([
    'log',
    '-g',
    '-1',
    '--no-show-signature',
    '--format=%gD',
    ...search,
    '--branches',
    '--',
  ]);
  return /^(?:refs\/heads\/)?(.+)@\{/.exec(stdout.toString())?.[1];
}

/** As `git merge --verify-signatures` judges. */
export async function hasTrustedSignature(git: Git, config: GitConfig, commit: string): Promise<boolean> {
  const trust = { 'gpg.minTrustLevel': config.get('gpg.mintrustlevel') ?? 'marginal' };
  return (await git.withConfig(trust).attempt(['verify-commit', commit])).code === 0;
}

export async function signOff(git: Git, message: string): Promise<string> {
  const user = (await git.text(['var', 'GIT_COMMITTER_IDENT'])).replace(/ \d+ \S+$/, '');
  const args = ['interpret-trailers', '--no-divider', `--trailer=Signed-off-by: ${user}`];
  return git.text(args, { input: `${message}\n` });
}

export function hooksFolder(git: Git): Promise<string> {
  return git.text(['rev-parse', '--path-format=absolute', '--git-path', 'hooks']);
}

/** Git labels a message with the configured encoding, and does not convert it. */
const IN_UTF8 = { 'i18n.commitEncoding': 'UTF-8' };

/** A commit by the user, who is its author too unless another is given. */
export function commitTree(
  git: Git,
  commit: { tree: string; parents: readonly string[]; message: string; signWith?: string; author?: Author },
  signal?: AbortSignal,
): Promise<string> {
  const parents = commit.parents.flatMap((id) => ['-p', id]);
  const args = [
    'commit-tree',
    ...(commit.signWith === undefined ? [] : [`-S${commit.signWith}`]),
    ...parents,
    commit.tree,
  ];
  const { author } = commit;
  const env = author && {
    GIT_AUTHOR_NAME: author.name,
    GIT_AUTHOR_EMAIL: author.email,
    GIT_AUTHOR_DATE: author.date,
  };
  return git
    .withConfig(IN_UTF8)
    .withEnv(env ?? {})
    .durably()
    .text(args, { input: `${commit.message}\n`, signal });
}

/** Commits the index, with the user's hooks and signature. */
export async function commitIndex(git: Git, message: string, signal?: AbortSignal): Promise<void> {
  const args = ['commit', '--quiet', '--allow-empty', '--no-status', '--cleanup=whitespace', '--file=-'];
  await git
    .withConfig({ ...IN_UTF8, 'gc.auto': '0', 'maintenance.auto': 'false' })
    .text(args, { input: message, signal });
}

/** Takes the index from one commit to another, and keeps what else is staged or refuses. */
export async function switchIndex(git: Git, from: string, to: string, options: { withFiles: boolean }) {
  await git.text(['read-tree', '-m', options.withFiles ? '-u' : '-i', '--no-recurse-submodules', from, to]);
}

/** Marks files as outside the sparse checkout. */
export async function markLeftOut(git: Git, paths: readonly RawPath[]): Promise<void> {
  if (paths.length === 0) return;
  await git.bytes(['update-index', '--skip-worktree', '-z', '--stdin'], { input: joinWithNul(paths) });
}

// These take a lock's descriptor: git may outlive us, and whoever recovers the move must wait for it.

/** Moves a branch only if it is still at `from`. */
export async function moveBranch(
  git: Git,
  branch: string,
  move: { from: string; to: string; why: string },
  holding: number,
) {
  await git.durably().text(['update-ref', '-m', move.why, HEADS + branch, move.to, move.from], { holding });
}

/** Git itself refuses unless it is a fast-forward of a branch that no checkout or paused operation holds. */
export async function fastForwardBranch(
  git: Git,
  branch: string,
  commit: string,
  holding: number,
): Promise<void> {
  const quietly = [
    '--no-write-fetch-head',
    '--no-recurse-submodules',
    '--no-auto-gc',
    '--no-tags',
    '--no-prune',
  ];
  await git
    .durably()
    .text(['fetch', ...quietly, '--update-shallow', '.', `${commit}:${HEADS}${branch}`], { holding });
}
