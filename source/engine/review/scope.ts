import type { LeftOutFile } from '../../model/checkpoint.ts';
import { type Entry, isLive } from '../../model/entry.ts';
import type { DiffScope } from '../../model/review.ts';
import { readManifest } from '../../store/manifest.ts';
import { reviewedTree, treesOfTurn } from '../checkpoints/scopes.ts';
import type { Context } from '../core/context.ts';
import { headOf, rangeOf } from '../status/commits.ts';

/** Commits or trees. With no `to`, it is the files on disk. A turn may have changed its `unrecorded` files too. */
export type Sides = { from: string; to?: string; unrecorded?: LeftOutFile[] };

export const isOnDisk = (entry: Entry, scope: DiffScope) => isLive(entry) && typeof scope !== 'number';

export async function sidesOf(context: Context, entry: Entry, scope: DiffScope): Promise<Sides> {
  if (typeof scope === 'number') {
    const { from, to, leftOut } = await treesOfTurn(context, entry, scope);
    // No scope shows what was provisioned.
    const unrecorded = leftOut.filter(({ reason }) => reason !== 'provisioned');
    return { from, to, unrecorded: unrecorded.length > 0 ? unrecorded : undefined };
  }
  const to = isLive(entry) ? undefined : readManifest(context.layout, entry.id).commit;
  if (scope === 'uncommitted') return { from: await headOf(context, entry), to };
  const reviewed = scope === 'since-review' ? await reviewedTree(context, entry) : undefined;
  return { from: reviewed ?? (await rangeOf(context, entry)).fork, to };
}
