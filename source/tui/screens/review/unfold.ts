import { runJob } from '../../actions/run-job.ts';
import type { FileView, Row } from '../../diff/file-view.ts';
import type { Store } from '../../store/store.ts';
import { explain } from '../../text/explain.ts';
import { hunkOf } from './moving.ts';
import { isInDiff, type Review } from './review.ts';

const STEP = 10;

/** Shows what a row hides. On a file's header, it folds or unfolds the file. */
export function unfold(store: Store, review: Review, row: Row): unknown {
  const { file } = row;
  if (row.kind === 'gap')
    return reveal(store, review, file, [
      [row.hunk, 'lower'],
      [row.hunk, 'upper'],
    ]);
  if (row.kind === 'code') return showMoreContext(store, review, row);
  if (row.kind === 'comment') return undefined;
  const isLacking =
    file.diff.withheld === 'unloaded' && (row.kind === 'fold' || file.diff.hunks.length === 0);
  if (isLacking) return loadWhole(store, review, file);
  file.isOpen = !file.isOpen;
  return review.update(file);
}

export function showMoreContext(store: Store, review: Review, row: Row): unknown {
  if (row.kind === 'gap') return unfold(store, review, row);
  const { rows, cursor } = review;
  const hunkNear = (by: number) =>
    hunkOf(rows[cursor + by]?.file === row.file ? rows[cursor + by] : undefined);
  for (let away = 0; away < rows.length; away++) {
    const hunk = hunkNear(away) ?? hunkNear(-away);
    if (hunk !== undefined)
      return reveal(store, review, row.file, [
        [hunk, 'lower'],
        [hunk + 1, 'upper'],
      ]);
  }
  return store.messages.say('This file has no lines on show.');
}

/** Marks the file and goes on to the next that is not marked; or takes the mark off. */
export async function toggleViewed(store: Store, review: Review, { file }: Row): Promise<void> {
  const viewed = !file.isViewed;
  file.isViewed = viewed;
  file.isOpen = !viewed && !file.diff.generated;
  review.update(file);
  const { files } = review;
  const at = files.indexOf(file);
  const next = [...files.slice(at), ...files.slice(0, at)].find(
    (other) => !other.isViewed && isInDiff(other),
  );
  review.goToFile(next ?? file);
  if (!next)
    store.messages.say(
      `Every file is viewed. ${store.keymap.keyOf('finish-review')} finishes the review.`,
      'done',
    );
  // With a token that only reads, the marks last as long as this review is open.
  if (store.client.obstacle('review.markViewed')) return;
  await store.client
    .call('review.markViewed', { id: review.worktree.id, version: file.version, viewed })
    .catch((error) => store.messages.say(`The mark was not saved: ${explain(error)}`, 'failure'));
}

const revealing = new WeakSet<FileView>();

async function reveal(store: Store, review: Review, file: FileView, edges: [number, 'upper' | 'lower'][]) {
  const { oldBlob: blob, withheld, hunks, oldMode, mode } = file.diff;
  const isText = [oldMode, mode].every((side) => side?.startsWith('100'));
  if (revealing.has(file)) return;
  revealing.add(file);
  let shown = 0;
  try {
    for (const [gap, edge] of edges) {
      const { start, end } = file.gapBefore(gap);
      const count = Math.min(STEP, end - start);
      // The top of a file has no hunk above it, and the end of a diff that was cut off is not known.
      const isBlind = edge === 'upper' && (gap === 0 || (withheld && gap === hunks.length));
      if (!blob || !isText || count <= 0 || isBlind) continue;
      const asked = { id: review.worktree.id, blob, start: edge === 'upper' ? start : end - count, count };
      const { lines } = await store.client.call('review.lines', asked);
      const { upper = [], lower = [] } = file.context.get(gap) ?? {};
      file.context.set(
        gap,
        edge === 'upper' ? { upper: [...upper, ...lines], lower } : { upper, lower: [...lines, ...lower] },
      );
      shown += lines.length;
    }
    if (shown === 0) store.messages.say('There are no more lines around this hunk.');
  } catch (error) {
    store.messages.say(explain(error), 'failure');
  }
  revealing.delete(file);
  const { row, cursor, top } = review;
  review.update(file);
  // From a gap, the cursor stays on what is left of it, so that the key can be pressed again.
  if (row?.kind === 'gap') {
    const rest = review.rows.findIndex(
      (other) => other.kind === 'gap' && other.file === row.file && other.hunk === row.hunk,
    );
    review.goTo(rest < 0 ? cursor : rest);
    review.top = top;
  }
  store.redraw.now();
}

function loadWhole(store: Store, review: Review, file: FileView): Promise<void> {
  const { path, oldPath } = file.diff;
  return runJob(store, `Reading ${path}`, async (options) => {
    const asked = { id: review.worktree.id, scope: review.scope, paths: [path, oldPath ?? path] };
    const { files } = await store.client.call('review.diff', asked, options);
    const whole = files.find((other) => other.path === path);
    if (!whole || (file.diff.blob && whole.blob !== file.diff.blob)) {
      review.hasNewer = true;
      return `${path} has changed since this diff was read.`;
    }
    const { row, cursor, top } = review;
    file.diff = whole;
    file.isOpen = true;
    review.update(file);
    if (row?.file === file) review.goTo(cursor, cursor - top);
    return undefined;
  });
}
