import { isAncestor, readMessages } from '../../git/history.ts';
import { type Commit, mergeTrees } from '../../git/merge.ts';
import { writeOwnCommit } from '../../git/objects.ts';
import { treeOf } from '../../git/refs.ts';
import { isShallow } from '../../git/repository.ts';
import { type Entry, ownsBranch } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { divergenceOf, readTips } from '../branches/divergence.ts';
import { isSquashedInto, pastEarlierSquashes } from '../branches/earlier-squashes.ts';
import { gitForMerging, gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { findInherited, type Inherited, nameCommits, newestOf, wouldBringBack } from './inherited.ts';
import { describeMerge, describeSquash, MAX_MESSAGES } from './messages.ts';
import { replay } from './replay.ts';
import { expectSigned, type Manner, writeCommit } from './write-commit.ts';

type Plan = Manner & {
  before: string;
  tip: string;
  squash: boolean;
  rebase?: boolean;
  /** Of the merge or squash commit. */
  message?: string;
  /** With which uncommitted work was committed. */
  workMessage?: string;
};

/** Where the worktree's history meets the target's, and where its own work begins. */
type Start = Inherited & { base: string; fork: string };

/** With neither a commit nor conflicts, there is nothing to merge. */
export type DryRun = { commit?: string; conflicts: string[] };

const NOTHING: DryRun = { conflicts: [] };

/** Builds the commit that the target would move to. No branch and none of the user's files change. */
export async function dryRunMerge(context: Context, entry: Entry, plan: Plan): Promise<DryRun> {
  const { into, before, tip, settings } = plan;
  const reader = await context.openReader(entry.commonDir);
  const [base, tips] = await Promise.all([reader.mergeBase(before, tip), readTips(context, entry.commonDir)]);
  if (!base) throw await unrelated(context, entry, into);
  if (base === tip || (tip === entry.baseCommit && ownsBranch(entry)) || entry.synced?.includes(tip))
    return NOTHING;
  const needsCommit = settings.fastForward === 'never' || (plan.message && settings.fastForward !== 'only');
  const isFastForward = base === before && !plan.squash && !plan.rebase && !needsCommit;
  const fork = isFastForward
    ? before
    : (await divergenceOf(context, { ...entry, target: into }, tip, tips)).fork;
  if (base !== before && (await isSquashedInto(context, entry, { fork, tip, target: before })))
    return NOTHING;

  // In a dry run, uncommitted work has only a stand-in for its commit.
  if (settings.verifySignatures && !(plan.dryRun && plan.workMessage !== undefined))
    await expectSigned(context, entry, plan.rules, tip);
  const inherited = await findInherited(context, entry, plan, tips);
  if (plan.squash) return squash(context, entry, plan, { base, fork, ...inherited });
  if (plan.rebase) return rebase(context, entry, plan, { base, fork, ...inherited });
  if (inherited.dropped.length > 0) throw wouldBringBack(entry, into, inherited.dropped);
  nameWhatComesAlong(context, into, inherited.ahead);
  if (isFastForward && plan.message)
    context.notify('warning', `The message was not used: git is set to only fast-forward ${into}.`);
  if (isFastForward) return { commit: tip, conflicts: [] };
  const message =
    plan.message?.trim() ?? (await describeMerge(context, entry, { ...plan, log: settings.log }));
  const ours = await pastEarlierSquashes(context, entry, before);
  return mergeCommit(context, entry, plan, { ours, theirs: tip, message });
}

async function mergeCommit(
  context: Context,
  entry: Entry,
  plan: Plan,
  { ours, theirs, message }: { ours: string; theirs: string; message: string },
): Promise<DryRun> {
  const { into, before, settings } = plan;
  const git = gitForMerging(context, entry);
  const { tree, conflicts } = await mergeTrees(git, ours, theirs, settings.strategyOptions);
  if (conflicts.length > 0) return { conflicts };
  if (settings.fastForward === 'only') {
    throw new CoppiceError(
      'refused',
      `"${entry.name}" was not merged: that needs a merge commit, and git is set to only fast-forward ${into} (merge.ff or its mergeOptions).`,
      plan.squash || plan.rebase
        ? `Bring ${into} up to date with ${entry.baseRef} first.`
        : 'Use --rebase or --squash.',
    );
  }
  const commit = await writeCommit(context, entry, plan, { tree, parents: [before, theirs], message });
  return { commit, conflicts };
}

async function squash(context: Context, entry: Entry, plan: Plan, start: Start): Promise<DryRun> {
  const { fork, dropped } = start;
  const { into, before, tip } = plan;
  const git = gitForMerging(context, entry);
  let ours = await pastEarlierSquashes(context, entry, before);
  if (dropped.length > 0) {
    context.notify('warning', `The squash leaves out ${nameCommits(dropped)} that ${into} has dropped.`);
    // To git, a target with these for parents has had them and taken them back.
    const parents = [...new Set([ours, fork, ...newestOf(dropped)])];
    ours = await writeOwnCommit(git, { tree: await treeOf(git, before), parents, message: 'Trial', at: 0 });
  }
  const { tree, conflicts } = await mergeTrees(git, ours, tip, plan.settings.strategyOptions);
  if (conflicts.length > 0) return { conflicts };

  const caughtUp = await catchUp(context, entry, plan, start, ours);
  const parent = caughtUp.commit;
  if (!parent) return caughtUp;
  if (tree === (await treeOf(git, parent))) return NOTHING;
  const commits = await readMessages(git, tip, [fork, ours], MAX_MESSAGES);
  const draft = { tree, parents: [parent], ...describeSquash(context, entry, commits, plan) };
  return { commit: await writeCommit(context, entry, plan, draft), conflicts: [] };
}

async function rebase(context: Context, entry: Entry, plan: Plan, start: Start): Promise<DryRun> {
  const { into, before, tip, dryRun, settings } = plan;
  const { fork, dropped } = start;
  if (dropped.length > 0)
    context.notify('warning', `The rebase leaves out ${nameCommits(dropped)} that ${into} has dropped.`);
  const ours = await pastEarlierSquashes(context, entry, before);
  const isDropped = dropped.some(({ id }) => id === fork);
  const caughtUp = isDropped
    ? { commit: before, conflicts: [] }
    : await catchUp(context, entry, plan, start, ours);
  const onto = caughtUp.commit;
  if (!onto) return caughtUp;
  const exclude = [ours, fork, ...newestOf(dropped)];
  const { commit, conflicts } = await replay(context, entry, { onto, tip, exclude, dryRun, ...settings });
  if (commit || conflicts.length > 0) return commit === onto ? NOTHING : { commit, conflicts };
  throw new CoppiceError(
    'refused',
    `"${entry.name}" was not merged: its merge commits hold work, such as a resolved conflict, that a straight line would lose.`,
    'Use --squash, or merge it as it is.',
  );
}

/** The base may hold commits that the target lacks. They come in as themselves, ahead of the worktree's own work. */
async function catchUp(
  context: Context,
  entry: Entry,
  plan: Plan,
  { base, fork, ahead }: Start,
  ours: string,
) {
  const { into, before } = plan;
  const at = (commit: string): DryRun => ({ commit, conflicts: [] });
  if (fork === base || (await isAncestor(gitOf(context, entry), fork, ours))) return at(before);
  nameWhatComesAlong(context, into, ahead);
  if (base === before) return at(fork);
  const message = `Merge ${entry.baseRef} into ${into}`;
  return mergeCommit(context, entry, plan, { ours: before, theirs: fork, message });
}

function nameWhatComesAlong(context: Context, into: string, commits: readonly Commit[]): void {
  if (commits.length === 0) return;
  context.notify('info', `Not its own work, but new to ${into} too: ${nameCommits(commits)}.`);
}

async function unrelated(context: Context, entry: Entry, into: string): Promise<CoppiceError> {
  const problem = `"${entry.name}" and ${into} have no commit in common`;
  return (await isShallow(gitOf(context, entry)))
    ? new CoppiceError(
        'refused',
        `${problem} in this shallow clone.`,
        'Run "git fetch --unshallow", then merge again.',
      )
    : new CoppiceError('refused', `${problem}.`);
}
