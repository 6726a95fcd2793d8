import { listChangedFiles, MAX_EXACT_BYTES, readExactPatch, readPatch } from '../../git/diff.ts';
import type { Entry } from '../../model/entry.ts';
import type { Diff } from '../../model/history.ts';
import { type DiffScope, describeUnrecorded } from '../../model/review.ts';
import { formatSize, someOf } from '../../model/text.ts';
import { fromRaw } from '../../system/raw-path.ts';
import type { Context } from '../core/context.ts';
import { type Comparison, withComparison } from './comparison.ts';

/** A scope's work as a patch to read. */
export function diffOf(context: Context, entry: Entry, scope: DiffScope = 'all'): Promise<Diff> {
  return withComparison(context, entry, { scope, maxFileBytes: MAX_EXACT_BYTES }, async (comparison) => {
    const { git, from, to, leftOut } = comparison;
    const listing = to
      ? (await context.openReader(entry.commonDir)).changedFiles(from, to)
      : listChangedFiles(git, from);
    const [files, patch] = await Promise.all([listing, readPatch(git, from, to)]);
    warnOfLacking(context, comparison);
    for (const { path, isNew, sizeBytes } of leftOut) {
      if (sizeBytes && !files.some((file) => file.path === fromRaw(path)))
        files.push({ path: fromRaw(path), change: isNew ? 'added' : 'modified' });
    }
    return { files, ...patch };
  });
}

/** The same work as `diffOf`, as bytes that `git apply` takes. */
export function patchOf(context: Context, entry: Entry, scope: DiffScope = 'all'): Promise<Buffer> {
  return withComparison(context, entry, { scope, maxFileBytes: MAX_EXACT_BYTES }, (comparison) => {
    const { git, from, to, leftOut } = comparison;
    const nested = leftOut.flatMap(({ path, sizeBytes }) => (sizeBytes ? [] : `${fromRaw(path)}/`));
    if (nested.length > 0)
      context.notify('warning', `A patch cannot hold a nested repository: it lacks ${someOf(nested)}.`);
    warnOfLacking(context, comparison);
    return readExactPatch(git, from, to);
  });
}

function warnOfLacking({ notify }: Context, { leftOut, unrecorded }: Comparison): void {
  if (unrecorded) notify('warning', describeUnrecorded(unrecorded));
  const large = leftOut.flatMap(({ path, sizeBytes }) =>
    sizeBytes ? `${fromRaw(path)} (${formatSize(sizeBytes)})` : [],
  );
  if (large.length > 0)
    notify(
      'warning',
      `A patch holds no file of over ${formatSize(MAX_EXACT_BYTES)}: it lacks ${someOf(large)}.`,
    );
}
