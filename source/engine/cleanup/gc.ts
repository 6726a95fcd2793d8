import { countUnshared } from '../../git/history.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError, messageOf } from '../../model/errors.ts';
import { AGENT_TERMINAL } from '../../model/terminal/terminal.ts';
import { DAY_MS } from '../../model/text.ts';
import type { Cleanup } from '../../model/worktree.ts';
import { readReport } from '../../store/agent-reports.ts';
import { intactManifest, storeOf } from '../../store/manifest.ts';
import { listTerminals } from '../../store/terminals.ts';
import { fromRaw } from '../../system/raw-path.ts';
import { wasActiveAfter } from '../checkout/activity.ts';
import { EVIDENCE, evidenceFor } from '../checkout/evidence.ts';
import { findNestedWork } from '../checkout/nested.ts';
import { submodulesWithWork } from '../checkout/submodules.ts';
import { faultOf, gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { describeLock, hasDeadLock, lockOn, passOnLock } from '../core/leases.ts';
import { withPathsLocked } from '../core/operation.ts';
import { purgeSnapshot } from '../lifecycle/purge/purge.ts';
import { removeWorktree } from '../lifecycle/remove/remove.ts';
import { forgetOldRuns } from '../sessions/delete.ts';
import { collectMerged } from './merged.ts';
import { sweepOrphans } from './orphans.ts';

/** `spared` says why something old enough to go has stayed. */
type Verdict = 'removed' | 'pruned' | { spared: string } | undefined;

/** With `dryRun` it only says what it would do. */
export async function collectGarbage(context: Context, dryRun: boolean): Promise<Required<Cleanup>> {
  const result: Required<Cleanup> = {
    removed: [],
    orphansDeleted: 0,
    snapshotsPruned: 0,
    pruned: [],
    spared: [],
  };
  for (const entry of context.registry.read().worktrees) {
    context.signal?.throwIfAborted();
    const collect = entry.removedAt === undefined ? collectIdle : collectExpired;
    // One broken worktree never stops the rest.
    const verdict = await collect(context, entry, dryRun).catch((error) => ({ spared: messageOf(error) }));
    if (typeof verdict === 'string') result[verdict].push(entry.id);
    else if (verdict) result.spared.push({ id: entry.id, name: entry.name, why: verdict.spared });
  }
  context.signal?.throwIfAborted();
  if (!dryRun) await forgetOldRuns(context);
  const orphans = await sweepOrphans(context, dryRun);
  return {
    ...result,
    snapshotsPruned: result.pruned.length,
    orphansDeleted: orphans.deleted,
    spared: [...result.spared, ...orphans.spared],
  };
}

async function collectIdle(context: Context, entry: Entry, dryRun: boolean): Promise<Verdict> {
  const { layout, config, host } = context;
  if (!dryRun && hasDeadLock(entry))
    await withPathsLocked(context, [entry.path], async () => passOnLock(layout, entry));
  if (await collectMerged(context, entry, dryRun)) return 'removed';
  const cutoff = host.now() - config.cleanup.idle_days * DAY_MS;
  if (entry.lastActiveAt > cutoff) return undefined;
  if (entry.ownerKind === 'manual') return { spared: 'manual worktrees are never removed automatically' };
  const lock = lockOn(layout, entry);
  if (lock) return { spared: describeLock(lock) };
  // Only of an agent do we know that it is doing nothing.
  const terminal = listTerminals(layout, entry.id).find(
    ({ isOpen, name }) =>
      isOpen && (name !== AGENT_TERMINAL || readReport(layout, entry.id).report?.isWatched),
  );
  if (terminal) return { spared: `its terminal "${terminal.name}" is open` };
  const fault = faultOf(entry);
  if (fault?.kind === 'repository') return { spared: fault.message };
  if (fault?.kind === 'registration' && (await evidenceFor(context, entry)) < EVIDENCE.likely)
    return { spared: `its branch is not in ${entry.repoRoot}; "coppice doctor" says what to do` };
  const confirm = async (current: Entry) => {
    if (await wasActiveAfter(context, current, cutoff))
      throw new CoppiceError('refused', 'it has recent commits or edits');
  };
  if (dryRun) return confirm(entry).then(() => 'removed');
  const { snapshotError } = await removeWorktree(context, entry, {
    reason: 'idle',
    byPerson: false,
    confirm,
  });
  return snapshotError ? { spared: `its snapshot failed: ${snapshotError}` } : 'removed';
}

async function collectExpired(context: Context, entry: Entry, dryRun: boolean): Promise<Verdict> {
  if (context.host.now() - (entry.removedAt ?? 0) <= context.config.cleanup.snapshot_days * DAY_MS)
    return undefined;
  const fault = faultOf(entry);
  if (fault?.kind === 'repository') return { spared: `${fault.message}; "coppice purge" drops it anyway` };
  if ((await evidenceFor(context, entry)) < EVIDENCE.likely && intactManifest(context.layout, entry.id))
    return { spared: `its snapshot commit is not in ${entry.repoRoot}; "coppice purge" drops it anyway` };
  const stranded = entry.removal?.byPerson ? undefined : await describeStrandedCommits(context, entry);
  if (stranded) return { spared: `${stranded}; "coppice purge" drops it anyway` };
  return dryRun || (await purgeSnapshot(context, entry)) ? 'pruned' : undefined;
}

/** An automatic removal keeps the branch, but these are on none, and only a person may let them go. */
async function describeStrandedCommits(context: Context, entry: Entry): Promise<string | undefined> {
  const { admin, files } = storeOf(context.layout, entry.id);
  if (await holdsStrayCommits(context, entry)) return 'its detached HEAD has commits found nowhere else';
  if ((await submodulesWithWork(context, entry, admin)).length > 0)
    return 'a submodule in it has unpushed commits';
  const [nested] = (await findNestedWork(context, entry, files)).repositories;
  return nested && `the repository ${fromRaw(nested)} in it may have unpushed commits`;
}

async function holdsStrayCommits(context: Context, entry: Entry): Promise<boolean> {
  const manifest = intactManifest(context.layout, entry.id);
  if (!manifest?.head || entry.removal?.reason === 'merged') return false;
  const commits = manifest.branches.map(({ tip }) => tip);
  if (commits.includes(manifest.head)) return false;
  return (
    (await countUnshared(gitOf(context, entry), [manifest.head], {
      commits,
      branchesExcept: [entry.branch],
    })) > 0
  );
}
