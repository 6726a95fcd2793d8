import type { TreeChange } from '../../git/objects.ts';
import { CoppiceError } from '../../model/errors.ts';
import { foldersOf, parentOf, type RawPath } from '../../system/raw-path.ts';

/** Each pair costs a merge, and worktrees that share one file pair up with each other without end. */
export const MAX_PAIRS = 5000;

type Changed = { changes: readonly TreeChange[] };

/** The pairs that can conflict, each in the order given. */
export function overlappingPairs<Work extends Changed>(works: readonly Work[]): [Work, Work][] {
  const reaches = works.map(reachOf);
  const holders = new Map<string, number[]>();
  const pairs: [number, number][] = [];
  for (const [later, { holds, meets }] of reaches.entries()) {
    for (const earlier of new Set(meets.flatMap((key) => holders.get(key) ?? [])))
      pairs.push([earlier, later]);
    if (pairs.length > MAX_PAIRS) {
      throw new CoppiceError(
        'limit',
        `More than ${MAX_PAIRS} pairs of worktrees change the same files, which is too many to try.`,
        'Merge or remove some. "coppice merge NAME --dry-run" tries one against its target.',
      );
    }
    for (const key of holds) {
      if (!holders.has(key)) holders.set(key, []);
      holders.get(key)?.push(later);
    }
  }
  return pairs
    .sort(([a, b], [c, d]) => a - c || b - d)
    .map((pair) => pair.map((index) => works[index]) as [Work, Work]);
}

/** A file meets the same file or a folder of its name. A folder that shrank may have been renamed while it grew elsewhere. */
function reachOf({ changes }: Changed): { holds: string[]; meets: string[] } {
  const pathsOf = (kind?: string) =>
    changes.filter(({ change }) => !kind || change === kind).map(({ path }) => path);
  const keys = (kind: string, paths: Iterable<RawPath>) =>
    [...new Set(paths)].filter(Boolean).map((path) => `${kind} ${path}`);
  const files = pathsOf();
  const [folders, shrunk, grown] = [foldersOf(files), foldersOf(pathsOf('D')), pathsOf('A').map(parentOf)];
  return {
    holds: [
      keys('file', files),
      keys('folder', folders),
      keys('shrunk', shrunk),
      keys('grown', grown),
    ].flat(),
    meets: [
      keys('file', [...files, ...folders]),
      keys('folder', files),
      keys('grown', shrunk),
      keys('shrunk', grown),
    ].flat(),
  };
}
