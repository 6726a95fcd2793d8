import { renamedBranch } from '../../git/merge.ts';
import { branchTip, isValidBranchName, resolveCommit } from '../../git/refs.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';

/** The branch to merge into. One that nobody chose, or that the merge would make, is named first. */
export async function chooseTarget(context: Context, entry: Entry, named?: string): Promise<string> {
  const into = named ?? entry.target;
  const another = `coppice merge ${entry.name} --into BRANCH`;
  if (into === undefined) {
    const message = `"${entry.name}" began at ${entry.baseRef}, which is no branch: say where to merge it with --into.`;
    throw new CoppiceError('refused', message, another);
  }
  if (!(await localTip(context, entry, into))) {
    if (named === undefined) await expectNeverLocal(context, entry, into);
    await targetTip(context, entry, into);
    context.notify(
      'warning',
      `There is no local branch ${into}: the merge creates it from ${entry.baseRef}.`,
    );
  }
  if (named === undefined && entry.targetGuessed) {
    const guess = `Nobody chose a target for "${entry.name}", so ${into} is a guess.`;
    context.notify('warning', `${guess} "${another}" names another.`);
  }
  return into;
}

/** A target that so far exists only on the remote starts from there. */
export async function targetTip(context: Context, entry: Entry, into: string): Promise<string> {
  const tip = (await localTip(context, entry, into)) ?? (await remoteTip(context, entry, into));
  if (tip) return tip;
  throw await noSuchBranch(context, entry, into, await renamedBranch(gitOf(context, entry), into));
}

async function localTip(context: Context, entry: Entry, into: string) {
  const git = gitOf(context, entry);
  return (await isValidBranchName(git, into)) ? branchTip(git, into) : undefined;
}

async function remoteTip(context: Context, entry: Entry, into: string) {
  const standsForRemote = into === entry.target && entry.baseRef.endsWith(`/${into}`);
  return standsForRemote ? resolveCommit(gitOf(context, entry), entry.baseRef) : undefined;
}

async function expectNeverLocal(context: Context, entry: Entry, into: string): Promise<void> {
  const newName = await renamedBranch(gitOf(context, entry), into);
  if (newName || entry.targetCommit || entry.merge?.into === into)
    throw await noSuchBranch(context, entry, into, newName);
}

async function noSuchBranch(context: Context, entry: Entry, into: string, newName: string | undefined) {
  const refuse = (fate: string, hint: string) =>
    new CoppiceError('bad-ref', `There is no local branch "${into}" in ${entry.repoRoot}${fate}.`, hint);
  const merge = (branch: string) => `coppice merge ${entry.name} --into ${branch}`;
  if (newName) return refuse(`: it was renamed to ${newName}`, merge(newName));
  const landed = context.registry
    .read()
    .worktrees.findLast(({ commonDir, branch }) => commonDir === entry.commonDir && branch === into)?.merge;
  if (landed) return refuse(`: it was merged into ${landed.into}`, merge(landed.into));
  if (await remoteTip(context, entry, into))
    return refuse(': it was deleted', `"${merge(into)}" creates it again from ${entry.baseRef}.`);
  return refuse('', '"coppice branches" lists those that --into can name.');
}
