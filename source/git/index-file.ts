import { createHash } from 'node:crypto';
import fs, { type Stats } from 'node:fs';
import { join } from 'node:path';
import { lstat, unlessMissing } from '../system/files.ts';
import { joinWithNul, type RawPath, splitAtNul } from '../system/raw-path.ts';
import type { Git } from './git.ts';

export const MODE = { file: '100644', executable: '100755', link: '120000', submodule: '160000' } as const;

export type TreeItem = { path: RawPath; mode: string; id: string };

export type IndexEntry = TreeItem & {
  stage: number;
  assumeUnchanged: boolean;
  skipWorktree: boolean;
  intentToAdd: boolean;
};

/** Turns off every setting that lets git overlook a change, or leave its own marks in the index. */
export function literally(git: Git): Git {
  return git.withConfig({
    'core.fsmonitor': 'false',
    'core.untrackedCache': 'false',
    'core.ignoreStat': 'false',
    'core.trustctime': 'true',
    'core.checkStat': 'default',
    'core.fileMode': 'true',
    'core.safecrlf': 'false',
    // Submodules inherit this, whereas a command's own options stop at them.
    'status.showUntrackedFiles': 'normal',
  });
}

/** Git working on an index of our own in `folder`, which starts as a copy of `from`. */
export function withScratchIndex(git: Git, folder: string, from?: string): Git {
  const file = join(folder, 'index');
  unlessMissing(() => {
    if (!from) return;
    const original = fs.statSync(from);
    fs.copyFileSync(from, file, fs.constants.COPYFILE_FICLONE);
    dateIndexAs(file, original);
  });
  return literally(git)
    .withEnv({ GIT_INDEX_FILE: file })
    .withConfig({ 'core.splitIndex': 'false', 'core.sparseCheckout': 'false', 'index.sparse': 'false' });
}

/** Git reads the files that are as new as the index, as it cannot tell by their times. A copy must not look newer. */
export function dateIndexAs(file: string, { atime, mtimeMs }: Stats): void {
  fs.utimesSync(file, atime, Math.floor(mtimeMs / 1000));
}

/**
 * Before it writes an index, git reads again every file as new as that index: after a checkout, most of them.
 * `work` is spared that, for a caller that knows by other means which files have changed.
 */
export async function trustingTimes<Result>(indexFile: string, work: () => Promise<Result>): Promise<Result> {
  const before = lstat(indexFile);
  if (!before) return work();
  fs.utimesSync(indexFile, before.atime, before.mtimeMs / 1000 + 2);
  const dated = lstat(indexFile)?.mtimeMs;
  try {
    return await work();
  } finally {
    if (lstat(indexFile)?.mtimeMs === dated) dateIndexAs(indexFile, before);
  }
}

// Each row is "TAG MODE ID STAGE\tPATH". The tag is S for skip-worktree, and in lower case for assume-unchanged.
const LIST_ENTRIES = ['ls-files', '-z', '--stage', '-v'];

/** The row of a file or link with no flag and no conflict. An id that begins as the empty blob's may be an intent to add. */
const ORDINARY_ROW = /(?<![^\0])H 1[02]\d{4} (?!e69de29b|473a0f4c)\w+ 0\t([^\0]*)\0/g;

export async function readIndex(git: Git): Promise<IndexEntry[]> {
  return parseEntries(git, splitAtNul(await git.bytes(LIST_ENTRIES)));
}

/** Submodules, entries with a flag or a conflict, those in `also`, and a few more. It is far quicker than all. */
export async function readUnusualEntries(git: Git, also: ReadonlySet<RawPath>): Promise<IndexEntry[]> {
  const listing = (await git.bytes(LIST_ENTRIES)).toString('latin1');
  const rest =
    also.size === 0
      ? listing.replace(ORDINARY_ROW, '')
      : listing.replace(ORDINARY_ROW, (row, path) => (also.has(path) ? row : ''));
  return parseEntries(git, rest.split('\0').slice(0, -1));
}

async function parseEntries(git: Git, rows: readonly string[]): Promise<IndexEntry[]> {
  const entries = rows.map((row) => {
    const tab = row.indexOf('\t');
    return {
      mode: row.slice(2, 8),
      id: row.slice(9, tab - 2),
      stage: Number(row[tab - 1]),
      path: row.slice(tab + 1),
      assumeUnchanged: row.charAt(0) >= 'a',
      skipWorktree: row[0] === 'S' || row[0] === 's',
      intentToAdd: false,
    };
  });
  await markIntentsToAdd(git, entries);
  return entries;
}

/** `git add -N` stages an empty file that a diff can be told to leave out. */
async function markIntentsToAdd(git: Git, entries: readonly IndexEntry[]): Promise<void> {
  const hash = entries[0]?.id.length === 64 ? 'sha256' : 'sha1';
  const emptyId = (type: string) => createHash(hash).update(`${type} 0\0`).digest('hex');
  const emptyBlob = emptyId('blob');
  const empty = entries.filter(({ id, stage }) => id === emptyBlob && stage === 0);
  if (empty.length === 0) return;
  const only = ['--cached', '--ita-invisible-in-index', `--find-object=${emptyBlob}`];
  const listing = await git.bytes(['diff-index', '-z', '--name-only', ...only, emptyId('tree'), '--']);
  const staged = new Set(splitAtNul(listing));
  for (const entry of empty) entry.intentToAdd = !staged.has(entry.path);
}

/** The sides of conflicts that have been resolved, which `git checkout -m` can bring back. */
export async function resolvedConflicts(git: Git): Promise<TreeItem[]> {
  return splitAtNul(await git.bytes(['ls-files', '-z', '--resolve-undo'])).map(parseTreeItem);
}

/** Untracked and not ignored. A nested repository is listed as its folder, with a slash at the end. */
export async function listUntracked(git: Git): Promise<RawPath[]> {
  return splitAtNul(await git.bytes(['ls-files', '-z', '--others', '--exclude-standard']));
}

/** Those of `paths` that are both ignored and untracked. */
export async function ignoredAmong(git: Git, paths: readonly RawPath[]): Promise<RawPath[]> {
  if (paths.length === 0) return [];
  // "./" keeps a name that begins with a colon from being read as pathspec magic.
  const input = joinWithNul(paths.map((path) => `./${path}`));
  const ask = ['check-ignore', '-z', '--stdin', '--no-index'];
  const [answer, tracked] = await Promise.all([git.attempt(ask, { input }), git.bytes(['ls-files', '-z'])]);
  const inIndex = new Set(splitAtNul(tracked));
  return splitAtNul(answer.stdout)
    .map((path) => path.slice(2))
    .filter((path) => !inIndex.has(path));
}

/** Sets entries afresh, with no flags and no remembered file details, and deletes others. */
export async function editIndex(
  git: Git,
  edits: { set?: readonly TreeItem[]; remove?: readonly Pick<TreeItem, 'path' | 'id'>[] },
): Promise<void> {
  const lines = [
    ...(edits.remove ?? []).map(({ id, path }) => `0 ${id}\t${path}`),
    ...(edits.set ?? []).map(({ mode, id, path }) => `${mode} ${id}\t${path}`),
  ];
  if (lines.length > 0)
    await git.bytes(['update-index', '-z', '--index-info'], { input: joinWithNul(lines) });
}

export async function clearSkipWorktree(git: Git, paths: readonly RawPath[]): Promise<void> {
  if (paths.length === 0) return;
  await git.bytes(['update-index', '--no-skip-worktree', '-z', '--stdin'], { input: joinWithNul(paths) });
}

/** Git then takes these files to be as the index has them, and does not read them. */
export async function assumeUnchanged(git: Git, paths: readonly RawPath[]): Promise<void> {
  if (paths.length === 0) return;
  await git.bytes(['update-index', '--assume-unchanged', '-z', '--stdin'], { input: joinWithNul(paths) });
}

/** Stages files as `git add` would, but never looks inside a submodule. */
export async function stageFiles(git: Git, paths: readonly RawPath[], signal?: AbortSignal): Promise<void> {
  if (paths.length === 0) return;
  const args = ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'];
  await git.bytes(args, { input: joinWithNul(paths), signal });
}

export function writeTree(git: Git): Promise<string> {
  // A partial clone lacks the blobs that a sparse checkout left out.
  return git.text(['write-tree', '--missing-ok']);
}

/** Entries that already match `tree` keep their remembered file details. */
export async function readTree(git: Git, tree: string): Promise<void> {
  await git.text(['read-tree', '--reset', '-i', '--no-recurse-submodules', tree]);
}

export async function checkOutFiles(
  git: Git,
  paths: readonly RawPath[],
  signal?: AbortSignal,
): Promise<void> {
  if (paths.length === 0) return;
  const args = ['checkout-index', '--force', '--index', '-z', '--stdin'];
  await git.bytes(args, { input: joinWithNul(paths), signal });
}

/** Only saves the next `git status` some reading, so it may fail. */
export async function refreshIndex(git: Git): Promise<void> {
  await git.attempt([
    'update-index',
    '-q',
    '--unmerged',
    '--ignore-missing',
    '--ignore-submodules',
    '--refresh',
  ]);
}

const FEW_PATHS = 100;

/** The same, where no other entry can be stale. Git compares every entry with each path, so this suits only a few. */
export async function refreshEntries(git: Git, paths: readonly RawPath[]): Promise<void> {
  if (paths.length === 0 || paths.length > FEW_PATHS) return refreshIndex(git);
  const args = ['add', '--refresh', '--pathspec-from-file=-', '--pathspec-file-nul'];
  const { code } = await git
    .withEnv({ GIT_LITERAL_PATHSPECS: '1' })
    // Preloading would make all those comparisons twice.
    .withConfig({ 'core.preloadIndex': 'false' })
    .attempt(args, { input: joinWithNul(paths) });
  if (code !== 0) await refreshIndex(git);
}

function parseTreeItem(line: string): TreeItem {
  const tab = line.indexOf('\t');
  const [mode = '', id = ''] = line.slice(0, tab).split(' ');
  return { mode, id, path: line.slice(tab + 1) };
}
