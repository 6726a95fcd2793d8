import { dateReference } from './changed-since.ts';
import { capture, SYSTEM_TOOLS } from './process.ts';
import { nameOf, parentOf, type RawPath, splitAtNul } from './raw-path.ts';

export type TreeListing = {
  /** Each folder's own files (all that is no folder) by path, and its folders by name. */
  folders: Map<RawPath, { files: RawPath[]; folders: string[] }>;
  /** The files that may have changed since the time, or have another mode. */
  touched: Set<RawPath>;
};

type Options = {
  since: number;
  usualMode: number;
  /** Folders in the root, with plain names, inside which only `.git` is listed. */
  searchOnly: readonly string[];
  scratch: string;
};

/** One walk by `find`, which looks at files several times faster than Node can. Undefined if it missed anything. */
export async function listTree(root: string, options: Options): Promise<TreeListing | undefined> {
  const unlisted = options.searchOnly.flatMap((name) => ['-path', `./${name}/*`, '!', '-name', '.git', '-o']);
  const isTouched = ['-cnewer', dateReference(options.scratch, options.since)];
  const isUnusual = ['!', '-perm', options.usualMode.toString(8)];
  // Only GNU's has -printf, so a path's kind is told by how often it is printed.
  const args = [
    ...['.', ...unlisted],
    ...['-type', 'd', ...print(FOLDER), '-o'],
    ...['(', ...isTouched, '-o', ...isUnusual, ')', ...print(TOUCHED), '-o', ...print(1)],
  ];
  const { code, stdout } = await capture({ program: 'find', args, cwd: root, env: SYSTEM_TOOLS });
  return code === 0 ? parseListing(splitAtNul(stdout)) : undefined;
}

const TOUCHED = 2;
const FOLDER = 3;
const print = (times: number) => Array.from({ length: times }, () => '-print0');

function parseListing(rows: readonly string[]): TreeListing {
  const listing: TreeListing = { folders: new Map(), touched: new Set() };
  const contentsOf = (folder: RawPath) => {
    const contents = listing.folders.get(folder) ?? { files: [], folders: [] };
    listing.folders.set(folder, contents);
    return contents;
  };
  let parent = '';
  let siblings = contentsOf(parent);
  for (let at = FOLDER, times = 1; at < rows.length; at += times) {
    for (times = 1; rows[at + times] === rows[at]; ) times++;
    const path = (rows[at] ?? '').slice('./'.length);
    if (parentOf(path) !== parent) {
      parent = parentOf(path);
      siblings = contentsOf(parent);
    }
    if (times === FOLDER) siblings.folders.push(nameOf(path));
    else siblings.files.push(path);
    if (times === TOUCHED) listing.touched.add(path);
  }
  return listing;
}
