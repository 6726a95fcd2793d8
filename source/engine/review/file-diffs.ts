import { isUtf8 } from 'node:buffer';
import { countLinesByFile, type FilePatch } from '../../git/file-patches.ts';
import { parseHunks } from '../../git/hunks.ts';
import { MODE } from '../../git/index-file.ts';
import { sizesOfBlobs } from '../../git/objects.ts';
import type { Entry } from '../../model/entry.ts';
import type { DiffScope, FileDiff, ReviewDiff } from '../../model/review.ts';
import { readReview } from '../../store/reviews.ts';
import { fromRaw } from '../../system/raw-path.ts';
import type { Context } from '../core/context.ts';
import { type Comparison, digestOf, type LeftOut, lookAt, patchesIn, withComparison } from './comparison.ts';
import { findGenerated } from './generated.ts';

const MIB = 1024 * 1024;
export const MAX_FILE_BYTES = 32 * MIB;

/** How much one answer holds: of a whole diff, of a preview, and of a file that is asked for by path. */
export const LIMITS = {
  whole: { maxBytes: 12 * MIB, maxFileBytes: MIB, lines: 200_000, linesOfFile: 20_000 },
  preview: { maxBytes: MIB, maxFileBytes: MIB, lines: 3000, linesOfFile: 3000 },
  file: { maxBytes: 2 * MAX_FILE_BYTES, maxFileBytes: MAX_FILE_BYTES, lines: 100_000, linesOfFile: 100_000 },
};

export type DiffRequest = { scope?: DiffScope; paths?: string[]; preview?: boolean };

/** A scope's work as files, hunks and lines. Every file is listed, whatever it holds. */
export function fileDiffsOf(context: Context, entry: Entry, request: DiffRequest): Promise<ReviewDiff> {
  const { scope = 'all', paths, preview } = request;
  const limits = LIMITS[paths ? 'file' : preview ? 'preview' : 'whole'];
  return withComparison(context, entry, { scope, maxFileBytes: MAX_FILE_BYTES }, async (comparison) => {
    const { git, leftOut, conflicted, stamp, unrecorded } = comparison;
    const asked = { ...comparison, ...limits, paths };
    const unread = new Set(leftOut.map(({ path }) => path));
    const patches = (await patchesIn(context, entry, comparison, asked)).filter(
      ({ path }) => !unread.has(path),
    );
    const [generated, sizes, counts] = await Promise.all([
      findGenerated(context, entry, patches),
      sizesOfBinaries(entry, comparison, patches),
      patches.some(({ patch }) => patch === undefined) ? countLinesByFile(git, asked) : undefined,
    ]);
    const inConflict = new Set(conflicted);
    const lacking = paths ? 'too-large' : 'unloaded';
    let room = limits.lines;
    const files = patches.map((file): FileDiff => {
      const facts = {
        ...describe(entry, file),
        generated: generated.has(file.path) || undefined,
        conflicted: inConflict.has(file.path) || undefined,
      };
      const size = sizes.get(file);
      if (file.patch === undefined) return { ...facts, ...counts?.get(file.path), withheld: lacking };
      if (size) {
        const isUnread = size.largest > limits.maxFileBytes;
        return { ...facts, withheld: isUnread ? lacking : 'binary', sizeBytes: size.latest };
      }
      const bytes = Buffer.from(file.patch, 'latin1');
      const most = preview && facts.generated ? 0 : Math.min(room, limits.linesOfFile);
      const { length, ...content } = parseHunks(bytes.toString(), most);
      room -= Math.min(length, most);
      const withheld = length > most ? lacking : undefined;
      return { ...facts, ...content, withheld, notUtf8: !isUtf8(bytes) || undefined };
    });
    const viewed = new Set(readReview(context.layout, entry.id).viewed);
    const all = [...files, ...leftOut.map(describeLeftOut)];
    for (const file of all) if (viewed.has(file.version)) file.viewed = true;
    return { stamp, unrecorded, files: paths ? all.filter(({ path }) => paths.includes(path)) : all };
  });
}

/** Whether a version is this file's, whether or not its patch had been read then. */
export const hasVersion = (entry: Entry, file: FilePatch, version: string) =>
  version === versionOf(entry, file) || version === versionOf(entry, { ...file, blob: undefined });

/** A file on disk whose patch did not fit has no blob yet, and is known by its size and time. */
function versionOf(entry: Entry, { path, oldPath, oldMode, mode, oldBlob, blob }: FilePatch): string {
  return digestOf(path, oldPath, oldMode, mode, oldBlob, blob ?? (mode && lookAt(entry, path).stamp));
}

function describe(entry: Entry, file: FilePatch): FileDiff {
  const { path, oldPath, oldMode, mode, oldBlob, blob } = file;
  return {
    path: fromRaw(path),
    oldPath: oldPath === path ? undefined : fromRaw(oldPath),
    change: !oldMode ? 'added' : !mode ? 'deleted' : oldPath === path ? 'modified' : 'renamed',
    oldMode,
    mode,
    oldBlob,
    blob,
    version: versionOf(entry, file),
    added: 0,
    deleted: 0,
    hunks: [],
  };
}

function describeLeftOut({ path, isNew, sizeBytes, stamp }: LeftOut): FileDiff {
  return {
    path: fromRaw(path),
    change: isNew ? 'added' : 'modified',
    version: digestOf(path, stamp),
    added: 0,
    deleted: 0,
    hunks: [],
    withheld: sizeBytes === undefined ? 'repository' : 'too-large',
    sizeBytes,
  };
}

/** Git calls a large file binary too, so only its size tells which it is. */
async function sizesOfBinaries(entry: Entry, { git, to }: Comparison, patches: FilePatch[]) {
  const binaries = patches.filter(
    ({ patch = '', mode }) => mode !== MODE.submodule && patch.includes('\nBinary files '),
  );
  const stored = await sizesOfBlobs(
    git,
    binaries.flatMap(({ oldBlob, blob }) => [oldBlob ?? [], (to && blob) ?? []].flat()),
  );
  return new Map(
    binaries.map((file) => {
      const before = stored.get(file.oldBlob ?? '') ?? 0;
      const after = to ? stored.get(file.blob ?? '') : file.mode ? lookAt(entry, file.path).size : undefined;
      return [file, { latest: after ?? before, largest: Math.max(before, after ?? 0) }];
    }),
  );
}
