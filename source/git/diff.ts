import { CoppiceError } from '../model/errors.ts';
import type { ChangedFile } from '../model/history.ts';
import { formatSize } from '../model/text.ts';
import { type Git, gitFailure } from './git.ts';

const MAX_PATCH_BYTES = 8 * 1024 * 1024;
export const MAX_EXACT_BYTES = 128 * 1024 * 1024;

/** Plumbing, so that no setting changes the format and no external program runs. */
export const compare = (from: string, to: string | undefined, ...format: string[]) =>
  to === undefined
    ? ['diff-index', '--ignore-submodules=dirty', ...format, from, '--']
    : ['diff-tree', '-r', ...format, from, to];

// In all of these, `to` left out means the files on disk.

export async function countChangedLines(git: Git, from: string, to?: string) {
  const summary = await git.withEnv({ LC_ALL: 'C' }).text(compare(from, to, '--shortstat', '-M'));
  return {
    insertions: Number(/(\d+) insertion/.exec(summary)?.[1] ?? 0),
    deletions: Number(/(\d+) deletion/.exec(summary)?.[1] ?? 0),
  };
}

export async function listChangedFiles(git: Git, from: string, to?: string): Promise<ChangedFile[]> {
  const format = ['--name-status', '--no-renames', '-z'];
  // Plumbing lists a file on disk that only may differ. Porcelain reads it first.
  const onDisk = [
    'diff',
    '--no-ext-diff',
    '--no-relative',
    '-O/dev/null',
    '--ignore-submodules=dirty',
    ...format,
    from,
    '--',
  ];
  const listing = git
    .withConfig({ 'diff.autoRefreshIndex': 'true' })
    .text(to ? compare(from, to, ...format) : onDisk);
  const fields = (await listing).split('\0');
  const changes: Record<string, ChangedFile['change']> = { A: 'added', D: 'deleted' };
  return fields.flatMap((path, index) =>
    index % 2 === 1 ? { path, change: changes[fields[index - 1] ?? ''] ?? 'modified' } : [],
  );
}

/** A patch to read: text, with binary files only named, and cut off if it is long. */
export async function readPatch(git: Git, from: string, to?: string, maxBytes = MAX_PATCH_BYTES) {
  const { stdout, truncated } = await printPatch(git, compare(from, to, '--patch', '-M'), maxBytes);
  const end = truncated ? stdout.lastIndexOf('\n', maxBytes) + 1 : undefined;
  return { patch: stdout.toString('utf8', 0, end), truncated };
}

/** A patch for `git apply`: every byte, or a refusal. */
export async function readExactPatch(git: Git, from: string, to?: string, maxBytes = MAX_EXACT_BYTES) {
  const { stdout, truncated } = await printPatch(git, compare(from, to, '--binary', '-M'), maxBytes);
  if (!truncated) return stdout;
  throw new CoppiceError(
    'limit',
    `The patch is over ${formatSize(maxBytes)}, and a part of it would not apply.`,
    `Ask git for it: git diff --binary ${from} ${to ?? '(in the worktree, after "git add -N .")'}`,
  );
}

export async function printPatch(git: Git, args: string[], maxBytes: number) {
  // These two reach even plumbing. The variable can take away the context that `git apply` needs.
  const result = await git
    .withConfig({ 'core.quotePath': 'false', 'diff.suppressBlankEmpty': 'false' })
    .withEnv({ GIT_DIFF_OPTS: undefined })
    .attempt(args, { maxBytes });
  if (result.code !== 0) throw gitFailure(args, result);
  return result;
}
