import fs from 'node:fs';
import { join } from 'node:path';
import { fromRaw, type RawPath, splitAtNul } from '../system/raw-path.ts';
import type { Git } from './git.ts';
import { editIndex, readTree, type TreeItem, withScratchIndex, writeTree } from './index-file.ts';
import type { TreeChange } from './objects.ts';

/** `tree` with some entries set and others deleted. It works in a folder of its own inside `scratch`. */
export async function editTree(
  git: Git,
  scratch: string,
  tree: string,
  edits: Parameters<typeof editIndex>[1],
): Promise<string> {
  if (!edits.set?.length && !edits.remove?.length) return tree;
  const editing = withScratchIndex(git, fs.mkdtempSync(join(scratch, 'tree-')));
  await readTree(editing, tree);
  await editIndex(editing, edits);
  return writeTree(editing);
}

/** The edits that take these changes back. */
export function reverting(changes: readonly TreeChange[]): { set: TreeItem[]; remove: TreeItem[] } {
  return {
    remove: changes.filter(({ change }) => change === 'A'),
    set: changes.filter(({ change }) => change !== 'A').map(({ path, before }) => ({ path, ...before })),
  };
}

/** Stores files byte for byte, with no filter or conversion. The paths are relative to where git runs. */
export async function writeRawBlobs(git: Git, paths: readonly RawPath[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const octal = (byte: string) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`;
  const input = paths.map((path) => `"${path.replace(/[^\w./-]/g, octal)}"\n`).join('');
  return git.lines(['hash-object', '-w', '--no-filters', '--stdin-paths'], { input });
}

/** The paths that differ, both names of a renamed file among them, and the lines added and deleted. */
export async function countWork(git: Git, from: string, to: string) {
  const work = { files: [] as string[], added: 0, deleted: 0 };
  if (from === to) return work;
  const fields = splitAtNul(await git.bytes(['diff-tree', '-r', '-z', '-M', '--numstat', from, to]));
  for (let at = 0; at < fields.length; at++) {
    const [, added, deleted, path] = /^(\S+)\t(\S+)\t(.*)$/s.exec(fields[at] ?? '') ?? [];
    work.added += Number(added) || 0;
    work.deleted += Number(deleted) || 0;
    work.files.push(...(path ? [path] : [fields[++at] ?? '', fields[++at] ?? '']).map(fromRaw));
  }
  return work;
}
