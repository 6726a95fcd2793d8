import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import type { MergeResult } from '../../model/merge.ts';
import { someOf } from '../../model/text.ts';
import { fromRaw } from '../../system/raw-path.ts';
import { landedElsewhere } from '../branches/divergence.ts';
import { expectSound, gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { expectUnlocked } from '../core/leases.ts';
import { currentEntry } from '../core/lookup.ts';
import { withPathsLocked } from '../core/operation.ts';
import { stage } from '../core/stage.ts';
import { expectTrustedScripts, unattendedIn } from '../setup/gate.ts';
import { SCRIPT_KINDS, type ScriptKind, scriptSource } from '../setup/runnables.ts';
import { noteCardMerged } from './cards.ts';
import { checkMergedResult } from './check.ts';
import { captureWork, commitWork } from './commit-work.ts';
import { dryRunMerge } from './dry-run.ts';
import { runHooksAfter } from './hooks.ts';
import { moveOf } from './move.ts';
import { expectMovable, moveTarget } from './move-target.ts';
import { guardProvisioned } from './provisioned.ts';
import { removeMerged } from './remove-merged.ts';
import { readRules } from './rules.ts';
import { chooseTarget, targetTip } from './target.ts';
import { expectSafeUnattended } from './unattended.ts';
import { readUncommitted, uncommittedError } from './uncommitted.ts';
import { settingsFor } from './write-commit.ts';

export type MergeRequest = {
  into?: string;
  squash?: boolean;
  /** Land the commits in a straight line. The worktree's own branch is not rewritten. */
  rebase?: boolean;
  /** Of the merge or squash commit. */
  message?: string;
  /** The message with which to commit uncommitted work first. */
  commit?: string;
  dryRun?: boolean;
  keep?: boolean;
  noCheck?: boolean;
  byPerson: boolean;
};

const MAX_TRIES = 10;
const MAX_LISTED_FILES = 1000;

/** Lands a worktree on its target, whole or not at all. */
export async function mergeWorktree(
  caller: Context,
  seen: Entry,
  request: MergeRequest,
): Promise<MergeResult> {
  const context = request.byPerson ? caller : unattendedIn(caller, seen);
  if (!request.dryRun) await expectTrustedScripts(context, seen, scriptsRunBy(request, seen));
  const paths = request.dryRun ? [seen.path] : [seen.commonDir, seen.path];
  const { afterwards, ...result } = await withPathsLocked(context, paths, () =>
    mergeLocked(context, currentEntry(context.registry, seen, 'live'), request),
  );
  if (result.outcome !== 'merged') return result;
  // Outside the queue, since a hook may take minutes or call Coppice.
  await afterwards?.();
  return { ...result, removed: !request.keep && (await removeMerged(context, seen)) };
}

function scriptsRunBy({ noCheck, keep }: MergeRequest, { sourceRoot }: Entry): readonly ScriptKind[] {
  if (!noCheck && scriptSource(sourceRoot, 'check')) return SCRIPT_KINDS;
  return keep ? [] : ['teardown'];
}

async function mergeLocked(
  context: Context,
  entry: Entry,
  request: MergeRequest,
): Promise<MergeResult & { afterwards?: () => Promise<void> }> {
  expectSound(entry);
  const [into, rules] = await Promise.all([
    chooseTarget(context, entry, request.into),
    readRules(context, entry),
  ]);
  const tip = await tipToMerge(context, entry, into, request);
  const settings = await settingsFor(context, rules, into);
  const { dryRun, byPerson, rebase, message, commit: workMessage } = request;
  const squash = request.squash || (settings.squash && !rebase);
  const plan = { into, tip, squash, rebase, dryRun, message, workMessage, rules, settings };

  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const before = await targetTip(context, entry, into);
    const tryMerge = () => dryRunMerge(context, entry, { ...plan, before });
    const { commit, conflicts } = await stage(context, 'dry-run', entry, tryMerge, (found) => ({
      ok: found.conflicts.length === 0,
      detail: found.conflicts.length > 0 ? `conflicts in ${someOf(found.conflicts)}` : undefined,
    }));
    if (conflicts.length > 0) return { outcome: 'conflicts', into, conflicts };
    if (!commit && !dryRun && (await landedElsewhere(context, { ...entry, target: into }, tip)))
      await context.registry.update((change) =>
        noteCardMerged(change, entry, { into, commit: before }, context.host.now()),
      );
    if (!commit) return { outcome: 'nothing-to-merge', into };

    const move = await moveOf(gitOf(context, entry), 'merge', { into, before, commit });
    if (!byPerson) expectSafeUnattended(entry, move);
    guardProvisioned(context, entry, move, { mayLand: byPerson && !squash && workMessage === undefined });
    const files = move.changes.slice(0, MAX_LISTED_FILES).map(({ path }) => fromRaw(path));
    // Copies of the commits leave no more trace in the target's history than a squash does.
    const isCopy = squash || (rebase === true && commit !== tip);
    const merge = { into, before, commit, tip, squash: isCopy, byPerson, at: context.host.now() };
    try {
      // Asked before the check too, which may take minutes.
      await expectMovable(context, entry, move);
      if (dryRun) return { outcome: 'would-merge', into, files };
      const checkOutput = request.noCheck ? undefined : await checkMergedResult(context, entry, commit);
      if ((await targetTip(context, entry, into)) !== before) continue;
      if (checkOutput !== undefined) return { outcome: 'check-failed', into, checkOutput };
      context.signal?.throwIfAborted();
      const checkout = await stage(
        context,
        'merge',
        entry,
        () => moveTarget(context, entry, 'merge', merge, move),
        () => ({ detail: `into ${into}` }),
      );
      const afterwards = () => runHooksAfter(context, entry, rules, { into, checkout, squash });
      return { outcome: 'merged', into, commit, files, afterwards };
    } catch (error) {
      if (context.journal.read(entry.id) || (await targetTip(context, entry, into)) === before) throw error;
    }
  }
  throw new CoppiceError(
    'refused',
    `${into} moved ${MAX_TRIES} times while "${entry.name}" was being merged.`,
    'Try again.',
  );
}

async function tipToMerge(
  context: Context,
  entry: Entry,
  into: string,
  request: MergeRequest,
): Promise<string> {
  if (!request.dryRun && (!request.keep || request.commit !== undefined))
    expectUnlocked(context.layout, entry);
  const { status, changed } = await readUncommitted(context, entry);
  if (status.branch === into)
    throw new CoppiceError('refused', `"${entry.name}" has ${into} itself checked out.`);
  if (status.branch !== entry.branch)
    context.notify(
      'warning',
      `Merging what "${entry.name}" has checked out, ${status.branch ?? 'a detached HEAD'}, and not ${entry.branch}.`,
    );
  if (changed.length === 0) return status.head ?? entry.baseCommit;
  if (request.commit === undefined) throw uncommittedError(entry, changed);
  if (request.dryRun) return captureWork(context, entry, status, { message: request.commit });
  return commitWork(context, entry, request.commit);
}
