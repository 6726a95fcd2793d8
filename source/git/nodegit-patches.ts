import { toRaw } from '../system/raw-path.ts';
import { type FilePatch, type PatchRequest, splitIntoFiles } from './file-patches.ts';
import type { DiffFile, NativeRepository, Nodegit, Tree } from './nodegit-types.ts';

/** What a byte that is not UTF-8 becomes in nodegit's strings. */
const LOST_BYTE = '\ufffd';

/** Gives nothing where the answer would not be exact, or might not fit: nodegit has no bytes and no way to cut off. */
export async function patchesBetween(
  { Diff }: Nodegit,
  repository: NativeRepository,
  trees: [from: Tree, to: Tree],
  { paths, maxFileBytes, maxBytes }: PatchRequest,
): Promise<FilePatch[] | undefined> {
  if (paths?.some((path) => path.includes(LOST_BYTE))) return undefined;
  const diff = await Diff.treeToTree(repository, ...trees, {
    flags: Diff.OPTION.INDENT_HEURISTIC | Diff.OPTION.DISABLE_PATHSPEC_MATCH,
    maxSize: maxFileBytes,
    ...(paths && { pathspec: [...paths] }),
  });
  await diff.findSimilar({ flags: Diff.FIND.RENAMES });
  // Counting is what fills in the sizes.
  await diff.getStats();
  const deltas = Array.from({ length: diff.numDeltas() }, (_, index) => {
    const delta = diff.getDelta(index);
    return { before: delta.oldFile(), after: delta.newFile() };
  });
  const sizes = deltas.flatMap(({ before, after }) => [before.size(), after.size()]);
  if (sizes.reduce((sum, size) => sum + (size > maxFileBytes ? 0 : size), 0) > maxBytes) return undefined;

  const text = deltas.length > 0 ? await diff.toBuf(Diff.FORMAT.PATCH) : '';
  const patches = splitIntoFiles(toRaw(text));
  if (text.includes(LOST_BYTE) || patches.length !== deltas.length) return undefined;
  const files = new Map<string, FilePatch>();
  for (const [index, { before, after }] of deltas.entries()) {
    if ((before.path() + after.path()).includes(LOST_BYTE)) return undefined;
    const path = toRaw(after.path());
    // A file that became a link, or the reverse, comes as a deletion and an addition, in either order.
    const half = files.get(path);
    files.set(path, {
      path,
      oldPath: toRaw(before.path()),
      oldMode: half?.oldMode ?? modeOf(before),
      oldBlob: half?.oldBlob ?? blobOf(before),
      mode: half?.mode ?? modeOf(after),
      blob: half?.blob ?? blobOf(after),
      patch: (half?.mode ? [patches[index], half.patch] : [half?.patch, patches[index]]).join(''),
    });
  }
  return [...files.values()];
}

const modeOf = (file: DiffFile) => (file.mode() ? file.mode().toString(8) : undefined);
const blobOf = (file: DiffFile) => (file.mode() ? file.id().tostrS() : undefined);
