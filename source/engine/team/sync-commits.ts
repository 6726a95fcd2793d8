import { pullRefOf, upstreamOf } from '../../git/counterpart.ts';
import { countUnshared } from '../../git/history.ts';
import { listCommits, mergeTrees } from '../../git/merge.ts';
import { REMOTES, treeOf } from '../../git/refs.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError, hasCode, messageOf } from '../../model/errors.ts';
import type { SyncResult } from '../../model/team.ts';
import type { Tips } from '../branches/divergence.ts';
import { isSquashedInto, pastEarlierSquashes } from '../branches/earlier-squashes.ts';
import { gitForMerging, gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { runHook } from '../merge/hooks.ts';
import { findInherited, nameCommits, newestOf } from '../merge/inherited.ts';
import { replay } from '../merge/replay.ts';
import type { Rules } from '../merge/rules.ts';
import { expectSigned, settingsFor, writeCommit } from '../merge/write-commit.ts';
import type { SyncTarget } from './sync-target.ts';

export type SyncPlan = {
  branch: string;
  tip: string;
  onto: SyncTarget;
  /** The newest commit that both have. */
  base: string;
  rules: Rules;
  tips: Tips;
  by?: 'rebase' | 'merge';
};

type NewTip = { commit: string; tree: string; by: NonNullable<SyncResult['by']> } | { conflicts: string[] };

/** The commit that the branch is to move to. Nothing changes yet. */
export async function syncCommits(context: Context, entry: Entry, plan: SyncPlan): Promise<NewTip> {
  const { onto, tip, base } = plan;
  if (base === tip) return { ...(await asItIs(context, entry, onto)), by: 'fast-forward' };
  const by = plan.by ?? ((await wasPushed(context, entry, plan)) ? 'merge' : 'rebase');
  const rebased = by === 'rebase' ? await rebase(context, entry, plan) : undefined;
  if (rebased) return rebased;
  const cause = 'its merge commits hold work, such as a resolved conflict, that a rebase would lose';
  if (plan.by === 'rebase')
    throw new CoppiceError('refused', `"${entry.name}" was not rebased: ${cause}.`, 'Use --merge.');
  if (by === 'rebase') context.notify('info', `Merging, because ${cause}.`);
  return merge(context, entry, plan);
}

async function asItIs(context: Context, entry: Entry, { commit }: SyncTarget) {
  return { commit, tree: await treeOf(gitOf(context, entry), commit) };
}

/** Under its own name or any other, by Coppice or by git. */
async function wasPushed(context: Context, entry: Entry, { branch, tip, onto, rules, tips }: SyncPlan) {
  const { config } = rules;
  if (entry.pushed || upstreamOf(config, branch)?.branch === branch || pullRefOf(config, branch)) return true;
  // No remote branch can have its own commits if all of them are where the target is, or was.
  const known = [onto.commit, entry.baseCommit];
  const others = [...tips].filter(([ref, commit]) => ref.startsWith(REMOTES) && !known.includes(commit));
  if (others.length === 0) return false;
  const git = gitOf(context, entry);
  const [own, unshared] = await Promise.all([
    listCommits(git, [tip, `^${entry.baseCommit}`], onto.commit),
    countUnshared(git, [tip], { commits: known }),
  ]);
  return unshared < own.length;
}

/** Undefined if it would lose what a merge commit holds. */
async function rebase(context: Context, entry: Entry, plan: SyncPlan): Promise<NewTip | undefined> {
  const { onto, tip, base, rules, tips, branch } = plan;
  for (const event of rules.hooksFor('pre-rebase'))
    await runHook(context, entry, rules, { event, args: [onto.name], aim: [] });
  const isWhereItWas =
    base === (entry.synced?.at(-1) ?? entry.baseCommit) && !entry.merge && !entry.mergedOnForge;
  const [{ dropped }, standIn] = isWhereItWas
    ? [{ dropped: [] }, onto.commit]
    : await Promise.all([
        findInherited(context, entry, { into: entry.target ?? branch, before: onto.commit, tip }, tips),
        pastEarlierSquashes(context, entry, onto.commit),
      ]);
  const signWith = rules.config.isTrue('commit.gpgsign') ? '' : undefined;
  const { commit, tree, conflicts } = await replay(context, entry, {
    onto: onto.commit,
    tip,
    exclude: [standIn, ...newestOf(dropped)],
    signWith,
  });
  if (conflicts.length > 0) {
    // Each commit conflicts with a squash of them all, as after a pull request was merged.
    const isMerged = await isSquashedInto(context, entry, { fork: base, tip, target: onto.commit });
    return isMerged ? { ...(await asItIs(context, entry, onto)), by: 'rebase' } : { conflicts };
  }
  if (!commit || !tree) return undefined;
  if (dropped.length > 0)
    context.notify('warning', `The rebase leaves out ${nameCommits(dropped)} that ${onto.name} has dropped.`);
  if (rules.hooksFor('post-rewrite').length > 0)
    context.notify('info', 'The post-rewrite hook does not run for a sync.');
  return { commit, tree, by: 'rebase' };
}

async function merge(
  context: Context,
  entry: Entry,
  { branch, tip, onto, rules }: SyncPlan,
): Promise<NewTip> {
  const [settings, theirs] = await Promise.all([
    settingsFor(context, rules, branch),
    pastEarlierSquashes(context, entry, onto.commit),
  ]);
  const { tree, conflicts } = await mergeTrees(
    gitForMerging(context, entry),
    tip,
    theirs,
    settings.strategyOptions,
  );
  if (conflicts.length > 0) return { conflicts };
  if (settings.fastForward === 'only') {
    const message = `"${entry.name}" needs a merge commit to catch up, and git is set to only fast-forward (merge.ff).`;
    throw new CoppiceError('refused', message, 'Use --rebase. A later push replaces only its own commits.');
  }
  if (settings.verifySignatures) await expectSigned(context, entry, rules, onto.commit);
  const draft = { tree, parents: [tip, onto.commit], message: `Merge branch '${onto.name}' into ${branch}` };
  const commit = await writeCommit(context, entry, { into: branch, rules, settings }, draft).catch(
    (error) => {
      if (!hasCode(error, 'refused')) throw error;
      throw new CoppiceError(
        'refused',
        messageOf(error),
        `Use --rebase, or run "git merge ${onto.name}" in the worktree.`,
      );
    },
  );
  return { commit, tree, by: 'merge' };
}
