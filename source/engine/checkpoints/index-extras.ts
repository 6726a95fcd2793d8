import fs from 'node:fs';
import type { Git } from '../../git/git.ts';
import { editIndex, type IndexEntry, type TreeItem } from '../../git/index-file.ts';
import { joinWithNul, onDisk, parentOf, type RawPath } from '../../system/raw-path.ts';

/** What an index holds that its tree does not. */
export type IndexExtras = {
  conflicted: (TreeItem & { stage: number })[];
  intentToAdd: TreeItem[];
  assumeUnchanged: RawPath[];
  skipWorktree: RawPath[];
};

export function extrasOf(entries: readonly IndexEntry[]): IndexExtras {
  const pathsWith = (flag: keyof IndexEntry) => entries.filter((item) => item[flag]).map(({ path }) => path);
  return {
    conflicted: entries.flatMap(({ path, mode, id, stage }) => (stage ? { path, mode, id, stage } : [])),
    intentToAdd: entries.flatMap(({ path, mode, id, intentToAdd }) =>
      intentToAdd ? { path, mode, id } : [],
    ),
    assumeUnchanged: pathsWith('assumeUnchanged'),
    skipWorktree: pathsWith('skipWorktree'),
  };
}

/** Gives no blob if there is nothing to hold. */
export async function writeExtras(git: Git, extras: IndexExtras): Promise<string | undefined> {
  if (Object.values(extras).every(({ length }) => length === 0)) return undefined;
  return git.text(['hash-object', '-w', '--no-filters', '--stdin'], { input: JSON.stringify(extras) });
}

export async function readExtras(git: Git, blob: string | undefined): Promise<IndexExtras> {
  return blob ? JSON.parse(await git.text(['cat-file', 'blob', blob])) : extrasOf([]);
}

export async function setFlag(git: Git, flag: string, paths: readonly RawPath[]): Promise<void> {
  if (paths.length > 0)
    await git.bytes(['update-index', flag, '-z', '--stdin'], { input: joinWithNul(paths) });
}

/** Adds conflicts and intents to an index. `git` has `emptyFolder` as its work tree. */
export async function addUnfinished(git: Git, emptyFolder: string, { conflicted, intentToAdd }: IndexExtras) {
  await editIndex(git, { remove: conflicted });
  if (conflicted.length > 0) {
    const rows = conflicted.map(({ mode, id, stage, path }) => `${mode} ${id} ${stage}\t${path}`);
    await git.bytes(['update-index', '-z', '--index-info'], { input: joinWithNul(rows) });
  }
  if (intentToAdd.length === 0) return;
  // Only `git add` makes such an entry, and only for a file that it can see.
  for (const { path, mode } of intentToAdd) {
    fs.mkdirSync(onDisk(emptyFolder, parentOf(path)), { recursive: true });
    if (mode === '120000') fs.symlinkSync('.', onDisk(emptyFolder, path));
    else fs.writeFileSync(onDisk(emptyFolder, path), '', { mode: Number.parseInt(mode.slice(3), 8) });
  }
  await git
    .withEnv({ GIT_LITERAL_PATHSPECS: '1' })
    .bytes(['add', '--intent-to-add', '--force', '--pathspec-from-file=-', '--pathspec-file-nul'], {
      input: joinWithNul(intentToAdd.map(({ path }) => path)),
    });
}
