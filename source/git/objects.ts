import { createHash } from 'node:crypto';
import fs, { type PathLike, type Stats } from 'node:fs';
import { joinWithNul, type RawPath, splitAtNul } from '../system/raw-path.ts';
import type { Git } from './git.ts';
import type { TreeItem } from './index-file.ts';

export type GitObject = { id: string; type: string };

const READ_AT_ONCE = 1024 * 1024;

const hashOf = (type: string, size: number, like: string) =>
  createHash(like.length === 64 ? 'sha256' : 'sha1').update(`${type} ${size}\0`);

/** In the same hash as the id `like`. */
export const objectId = (type: string, content: Buffer, like: string): string =>
  hashOf(type, content.length, like).update(content).digest('hex');

/** The id that a file or link would have as a blob with no conversion, in the same hash as `like`. */
export async function rawBlobId(path: PathLike, stats: Stats, like: string): Promise<string> {
  if (stats.size > READ_AT_ONCE) {
    const hash = hashOf('blob', stats.size, like);
    for await (const chunk of fs.createReadStream(path, { highWaterMark: READ_AT_ONCE })) hash.update(chunk);
    return hash.digest('hex');
  }
  const content = stats.isSymbolicLink() ? fs.readlinkSync(path, 'buffer') : fs.readFileSync(path);
  return objectId('blob', content, like);
}

/** Stores files byte for byte, with no filter or conversion. The paths are relative to where git runs. */
export async function writeRawObjects(
  git: Git,
  type: 'blob' | 'tree',
  paths: readonly RawPath[],
): Promise<string[]> {
  if (paths.length === 0) return [];
  const octal = (byte: string) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`;
  const input = paths.map((path) => `"${path.replace(/[^\w./-]/g, octal)}"\n`).join('');
  // A tree may have inherited an entry that git would not write today.
  return git.lines(['hash-object', '-t', type, '-w', '--literally', '--no-filters', '--stdin-paths'], {
    input,
  });
}

/** The objects that exist among `names`, which may be abbreviated ids or refs. */
export async function findObjects(git: Git, names: Iterable<string>): Promise<GitObject[]> {
  const input = [...names].map((name) => `${name}\n`).join('');
  const rows = await git
    .withEnv({ GIT_NO_LAZY_FETCH: '1' })
    .lines(['cat-file', '--buffer', '--batch-check=%(objectname) %(objecttype)'], { input });
  const found = rows
    .map((row) => row.split(' '))
    .filter(([, type]) => type !== 'missing' && type !== 'ambiguous');
  return [...new Map(found.map(([id = '', type = '']) => [id, { id, type }])).values()];
}

/** By id, of those that exist. */
export async function sizesOfBlobs(git: Git, ids: readonly string[]): Promise<Map<string, number>> {
  if (ids.length === 0) return new Map();
  const input = `${ids.join('\n')}\n`;
  const rows = await git.lines(['cat-file', '--buffer', '--batch-check=%(objectname) %(objectsize)'], {
    input,
  });
  const pairs = rows.map((row) => row.split(' ')).filter(([, size]) => size !== 'missing');
  return new Map(pairs.map(([id = '', size]) => [id, Number(size)]));
}

/** The LFS objects that `revision` points to, and that no remote, tag or branch but `branch` does. */
export async function unsharedLfsObjects(git: Git, revision: string, branch: string): Promise<string[]> {
  const smallBlobs = ['--filter=blob:limit=1024', '--filter=object:type=blob', '--filter-provided-objects'];
  const elsewhere = ['--remotes', '--tags', `--exclude=${branch}`, '--branches'];
  const listing = ['rev-list', '--objects', '--no-object-names', '--missing=allow-any', ...smallBlobs];
  const input = await git.bytes([...listing, revision, '--not', ...elsewhere, '--']);
  const blobs = (await git.bytes(['cat-file', '--buffer', '--batch'], { input })).toString('latin1');
  return [...new Set(blobs.match(/(?<=^oid sha256:)[0-9a-f]{64}$/gm))];
}

/** A commit of our own. Written as an object, it needs no identity, signature or hook. */
export function writeOwnCommit(
  git: Git,
  commit: { tree: string; parents: readonly string[]; message: string; at: number },
): Promise<string> {
  const who = `Coppice <coppice@localhost> ${Math.floor(commit.at / 1000)} +0000`;
  const headers = [
    `tree ${commit.tree}`,
    ...commit.parents.map((id) => `parent ${id}`),
    `author ${who}`,
    `committer ${who}`,
  ];
  const input = `${headers.join('\n')}\n\n${commit.message}\n`;
  return git.text(['hash-object', '-t', 'commit', '-w', '--stdin'], { input });
}

/** A tree whose only purpose is to keep these blobs and trees reachable. */
export function writeHoldingTree(
  git: Git,
  objects: readonly (GitObject & { name?: string })[],
): Promise<string> {
  const rows = objects.map(
    ({ id, type, name = id }) => `${type === 'tree' ? '040000' : '100644'} ${type} ${id}\t${name}`,
  );
  return git.text(['mktree', '-z'], { input: joinWithNul(rows) });
}

export async function listTree(git: Git, tree: string): Promise<TreeItem[]> {
  return splitAtNul(await git.bytes(['ls-tree', '-r', '-z', '--full-tree', tree])).map((row) => {
    const tab = row.indexOf('\t');
    return {
      mode: row.slice(0, 6),
      id: row.slice(row.lastIndexOf(' ', tab) + 1, tab),
      path: row.slice(tab + 1),
    };
  });
}

/** `mode` and `id` are the new side, `before` the old; a side that is not there is all zeros. */
export type TreeChange = TreeItem & { change: string; before: { mode: string; id: string } };

export async function diffTrees(git: Git, from: string, to: string): Promise<TreeChange[]> {
  if (from === to) return [];
  const args = ['diff-tree', '-r', '-z', '--no-renames', '--ignore-submodules=none', from, to];
  return parseChanges(await git.bytes(args));
}

/** The `.gitattributes` files of a tree. */
export async function attributeFilesIn(git: Git, tree: string): Promise<TreeItem[]> {
  const nothing = objectId('tree', Buffer.alloc(0), tree);
  const args = ['diff-tree', '-r', '-z', '--no-renames', nothing, tree, '--', ':(top,glob)**/.gitattributes'];
  return parseChanges(await git.withEnv({ GIT_LITERAL_PATHSPECS: undefined }).bytes(args));
}

/** Reads a diff in git's raw format, with `-z` and no renames. */
export function parseChanges(output: Buffer): TreeChange[] {
  const fields = splitAtNul(output);
  return fields.flatMap((field, index) => {
    if (index % 2 === 1) return [];
    const [oldMode = '', mode = '', oldId = '', id = '', change = ''] = field.slice(1).split(' ');
    return { mode, id, change, path: fields[index + 1] ?? '', before: { mode: oldMode, id: oldId } };
  });
}

/** Streams blobs into new files exactly as they are stored. */
export async function writeBlobsTo(git: Git, files: readonly { id: string; to: PathLike; mode: number }[]) {
  if (files.length === 0) return;
  let next = 0;
  let header = '';
  let open: { descriptor: number; left: number } | undefined;
  const onStdout = (chunk: Buffer) => {
    for (let rest = chunk; rest.length > 0; ) {
      if (open) {
        fs.writeFileSync(open.descriptor, rest.subarray(0, open.left));
        // One newline follows each blob.
        const used = Math.min(rest.length, open.left + 1);
        open.left -= used;
        rest = rest.subarray(used);
        if (open.left >= 0) return;
        fs.closeSync(open.descriptor);
        open = undefined;
        continue;
      }
      const end = rest.indexOf('\n');
      header += rest.toString('latin1', 0, end < 0 ? undefined : end);
      if (end < 0) return;
      const file = files[next++];
      if (!file || !/^\d+$/.test(header)) throw new Error(`git cat-file: ${header}`);
      open = { descriptor: fs.openSync(file.to, 'wx', file.mode), left: Number(header) };
      header = '';
      rest = rest.subarray(end + 1);
    }
  };
  const input = files.map(({ id }) => `${id}\n`).join('');
  try {
    await git.bytes(['cat-file', '--buffer', '--batch=%(objectsize)'], { input, onStdout });
  } finally {
    if (open) fs.closeSync(open.descriptor);
  }
}
