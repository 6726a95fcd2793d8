import type { Entry } from '../../model/entry.ts';
import type { Context } from '../core/context.ts';
import { lockOn } from '../core/leases.ts';
import { tryToRemove } from '../lifecycle/remove/remove.ts';
import { whatIsAtStake } from '../status/lossless.ts';
import { withStatus } from '../status/status.ts';

/** Removes a session's or card's worktree whose pull request is merged, if nothing has happened in it since. */
export async function collectMerged(context: Context, entry: Entry, dryRun: boolean): Promise<boolean> {
  const { mergedOnForge, ownerKind, lastActiveAt } = entry;
  if (!mergedOnForge || ownerKind === 'manual' || lastActiveAt > mergedOnForge.at) return false;
  if (lockOn(context.layout, entry)) return false;
  // Later work that has been pushed is lossless, but not finished.
  const [row] = await withStatus(context, [entry]);
  if (!row?.status.merged) return false;
  if (dryRun) return (await whatIsAtStake(context, entry)).length === 0;
  return !(await tryToRemove(context, entry, { reason: 'merged', byPerson: false, ifLossless: true }));
}
