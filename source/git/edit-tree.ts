import fs from 'node:fs';
import { join } from 'node:path';
import { pace } from '../system/pace.ts';
import { foldersOf, joinWithNul, nameOf, parentOf, type RawPath, toRaw } from '../system/raw-path.ts';
import type { Git } from './git.ts';
import type { TreeItem } from './index-file.ts';
import { objectId, writeRawObjects } from './objects.ts';

// An index could do this, but git reads and writes all of one at each step. Here only the folders on the way are.

export type TreeEdits = { set?: readonly TreeItem[]; remove?: readonly Pick<TreeItem, 'path'>[] };

/** A tree's entries as git stores them, "MODE NAME\0ID", by the key that it sorts by: a folder's ends in "/". */
type Entries = Map<string, string>;

const FOLDER_MODE = '40000';

/**
 * `tree` with some files deleted, and then others set. As in an index, a file that is set displaces whatever is
 * in its way, and a folder goes with its last file. It works in a folder of its own inside `scratch`.
 */
export async function editTree(git: Git, scratch: string, tree: string, edits: TreeEdits): Promise<string> {
  const { set = [], remove = [] } = edits;
  if (set.length + remove.length === 0) return tree;
  // Each comes before those inside it.
  const paths = [...foldersOf([...remove, ...set].map(({ path }) => path))].sort();
  const folders = await readFolders(git, tree, paths);
  const beside = (path: RawPath) => folders.get(parentOf(path));
  for (const { path } of remove) beside(path)?.delete(nameOf(path));
  for (const { path, mode, id } of set) {
    beside(path)?.delete(`${nameOf(path)}/`);
    beside(path)?.set(nameOf(path), entryOf(mode, nameOf(path), id));
  }
  const files = new Set(set.map(({ path }) => path));
  const drafts = fs.mkdtempSync(join(scratch, 'trees-'));
  const ids: string[] = [];
  for (const [path, entries] of [...folders].reverse()) {
    await pace();
    const name = nameOf(path);
    if (path && (entries.size === 0 || files.has(path))) {
      beside(path)?.delete(`${name}/`);
      continue;
    }
    const sorted = [...entries.keys()].sort().map((key) => entries.get(key));
    const content = Buffer.from(sorted.join(''), 'latin1');
    const id = objectId('tree', content, tree);
    fs.writeFileSync(join(drafts, id), content);
    ids.push(id);
    if (!path) break;
    beside(path)?.delete(name);
    beside(path)?.set(`${name}/`, entryOf(FOLDER_MODE, name, id));
  }
  const written = await writeRawObjects(
    git,
    'tree',
    ids.map((id) => toRaw(join(drafts, id))),
  );
  return written.at(-1) ?? tree;
}

const entryOf = (mode: string, name: RawPath, id: string) =>
  `${mode} ${name}\0${Buffer.from(id, 'hex').toString('latin1')}`;

/** One that `tree` does not have is empty. */
async function readFolders(
  git: Git,
  tree: string,
  paths: readonly RawPath[],
): Promise<Map<RawPath, Entries>> {
  // With the slash, a file of that name is missing too.
  const names = paths.map((path) => (path ? `${tree}:${path}/` : `${tree}^{tree}`));
  const args = ['cat-file', '--buffer', '-z', '--batch=%(objectsize)'];
  const output = (await git.bytes(args, { input: joinWithNul(names) })).toString('latin1');
  const folders = new Map<RawPath, Entries>();
  let at = 0;
  for (const [position, path] of paths.entries()) {
    await pace();
    const missing = `${names[position]} missing\n`;
    if (output.startsWith(missing, at)) {
      if (!path || folders.get(parentOf(path))?.has(`${nameOf(path)}/`))
        throw new Error(`The tree ${names[position]} is not in the repository.`);
      folders.set(path, new Map());
      at += missing.length;
      continue;
    }
    const start = output.indexOf('\n', at) + 1;
    const end = start + Number(output.slice(at, start));
    folders.set(path, parseTree(output.slice(start, end), tree.length / 2));
    at = end + 1;
  }
  return folders;
}

function parseTree(content: string, idBytes: number): Entries {
  const entries: Entries = new Map();
  for (let at = 0; at < content.length; ) {
    const [space, nul] = [content.indexOf(' ', at), content.indexOf('\0', at)];
    const name = content.slice(space + 1, nul);
    // Some old tools wrote a folder's mode with a leading zero.
    const key = content.endsWith(FOLDER_MODE, space) ? `${name}/` : name;
    entries.set(key, content.slice(at, nul + 1 + idBytes));
    at = nul + 1 + idBytes;
  }
  return entries;
}
