import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import type { DiffScope } from '../../model/review.ts';
import { captureState } from '../checkpoints/capture.ts';
import { markReviewed } from '../checkpoints/scopes.ts';
import type { Context } from '../core/context.ts';
import { stampOf } from './comparison.ts';

/** With `seen`, it refuses to count as reviewed anything that came after that diff was read. */
export async function finishReview(
  context: Context,
  entry: Entry,
  seen?: { scope: DiffScope; stamp: string },
) {
  const { files } = await captureState(context, entry);
  if (seen && seen.stamp !== (await stampOf(context, entry, seen.scope)))
    throw new CoppiceError(
      'refused',
      `"${entry.name}" has changed since this diff was read.`,
      'Read the newer one first.',
    );
  await markReviewed(context, entry, files);
}
