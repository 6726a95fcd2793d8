import { resolveCommit } from '../../git/refs.ts';
import { decide, MAX_ATTEMPTS, type RunFacts, type RunSettings } from '../../model/decision.ts';
import { type Entry, toRecord } from '../../model/entry.ts';
import { messageOf } from '../../model/errors.ts';
import type { MergeResult } from '../../model/merge.ts';
import type { RunResult } from '../../model/session.ts';
import { someOf } from '../../model/text.ts';
import { divergenceOf, readTips } from '../branches/divergence.ts';
import { faultOf, gitIn } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { tryToRemove } from '../lifecycle/remove/remove.ts';
import { commitWork } from '../merge/commit-work.ts';
import { mergeWorktree } from '../merge/merge.ts';
import { whatIsAtStake } from '../status/lossless.ts';

/** Carries out the decision at the end of a run. Whatever goes wrong here, the work is kept. */
export async function conclude(
  context: Context,
  entry: Entry,
  ran: RunResult,
  settings: RunSettings,
  message: string,
) {
  const steps = await takeSteps(context, entry, ran, settings, message).catch(async (error) => {
    await context.debug.failure(`The end of the run in ${entry.name}`, error);
    return {
      reason: [ran.reason, messageOf(error)].filter(Boolean).join('. '),
      refused: ran.exit === 'success' || undefined,
    };
  });
  return {
    ...ran,
    ...steps,
    worktree: toRecord(context.registry.get('worktrees', entry.id) ?? entry),
  } satisfies RunResult;
}

async function takeSteps(
  context: Context,
  entry: Entry,
  { exit }: RunResult,
  settings: RunSettings,
  message: string,
): Promise<Partial<RunResult>> {
  let merge: MergeResult | undefined;
  for (;;) {
    const stopped = context.signal?.aborted ?? false;
    const matters = !stopped && (merge === undefined || merge.outcome === 'nothing-to-merge');
    const lossless = matters && (await whatIsAtStake(context, entry)).length === 0;
    const onlyPushed = lossless && settings.autoMerge && (await isAheadOfTarget(context, entry));
    const facts: RunFacts = {
      onlyPushed,
      ...settings,
      exit,
      attempts: MAX_ATTEMPTS,
      stopped: stopped && !merge,
      lossless,
      merge: merge?.outcome,
    };
    const decision = decide(facts);
    switch (decision) {
      case 'merge':
        merge = await mergeWorktree(context, entry, { commit: message, byPerson: false });
        continue;
      case 'commit-and-remove':
      case 'remove':
        if (decision === 'commit-and-remove') await commitWork(context, entry, message);
        return remove(context, entry);
      case 'conflicts':
        return {
          outcome: decision,
          conflicts: merge?.conflicts,
          reason: `It conflicts with ${merge?.into} in ${someOf(merge?.conflicts ?? [])}`,
        };
      case 'check-failed':
        return { outcome: decision, reason: merge?.checkOutput };
      case 'merged':
        return { outcome: decision, into: merge?.into };
      default:
        return {};
    }
  }
}

async function remove(context: Context, entry: Entry): Promise<Partial<RunResult>> {
  const cause = await tryToRemove(context, entry, { reason: 'run-ended', byPerson: false });
  if (cause) context.notify('warning', `"${entry.name}" was not removed: ${cause}`);
  return cause ? {} : { outcome: 'cleaned' };
}

async function isAheadOfTarget(context: Context, entry: Entry): Promise<boolean> {
  const head = faultOf(entry) ? undefined : await resolveCommit(gitIn(context, entry), 'HEAD');
  if (!head) return false;
  const { ahead, merged } = await divergenceOf(
    context,
    entry,
    head,
    await readTips(context, entry.commonDir),
  );
  return ahead > 0 && !merged;
}
