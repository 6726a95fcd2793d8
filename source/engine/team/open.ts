import { encryptionKeysOf } from '../../git/fill-checkout.ts';
import { findRepository, type Repository } from '../../git/repository.ts';
import { type Entry, isLive } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { checkName } from '../../model/names.ts';
import { didYouMean } from '../../model/nearest.ts';
import { guessBase } from '../branches/guess-base.ts';
import { listBranches } from '../branches/list.ts';
import { expectValidBranch } from '../branches/naming.ts';
import type { Context } from '../core/context.ts';
import { type CreateRequest, createWorktree } from '../lifecycle/create/create.ts';
import { expectNotCheckedOut } from '../lifecycle/create/make-checkout.ts';
import { readyToUse } from '../lifecycle/ready.ts';
import { type FoundBranch, findBranch } from './find-branch.ts';
import { findPullRequest, type PullRequestToOpen } from './find-pull-request.ts';
import { trustWorktree } from './trust-worktree.ts';

export type OpenRequest = {
  folder: string;
  name?: string;
  /** The user agrees that a stranger's code gets secrets and runs scripts. */
  trust?: boolean;
} & ({ branch: string; pullRequest?: undefined } | { branch?: undefined; pullRequest: PullRequestToOpen });

/** Gives an existing branch or a pull request a worktree, or returns the one that it was given before. */
export async function openWorktree(context: Context, request: OpenRequest): Promise<Entry> {
  const { folder, name, trust, branch, pullRequest } = request;
  if (name !== undefined) checkName(name);
  if (branch !== undefined) await expectValidBranch(context, branch);
  const repository = await findRepository(context.git, folder);
  const reopen = async (isIt: (entry: Entry) => boolean) => {
    const entry = context.registry
      .read()
      .worktrees.filter((other) => isLive(other) && other.commonDir === repository.commonDir && isIt(other))
      .find((other) => (name ?? other.name) === other.name && wasOpened(other));
    if (!entry) return undefined;
    context.notify('info', `"${entry.name}" has that open already, and is used as it is.`);
    const ready = await readyToUse(context, entry);
    return trust ? trustWorktree(context, ready) : ready;
  };
  // Trust is given to the code that the user has seen, so this comes before any fetch.
  const open = await reopen((entry) =>
    pullRequest ? entry.pullRequestNumber === pullRequest.number : entry.branch === branch,
  );
  if (open) return open;
  const found = pullRequest
    ? await findPullRequest(context, repository, pullRequest)
    : await expectBranch(context, repository, request.branch);
  const base = pullRequest?.baseBranch;
  const known = base ? [base, `${pullRequest.remote}/${base}`] : [];
  return (
    (await reopen((entry) => entry.branch === found.branch)) ??
    checkOutBranch(context, repository, found, { folder, name, trust, known })
  );
}

const wasOpened = ({ foreignBranch, untrusted, pullRequestNumber }: Entry) =>
  foreignBranch || untrusted || pullRequestNumber !== undefined;

/** `known` are names for the branch's target, if that is known. */
export async function checkOutBranch(
  context: Context,
  repository: Repository,
  { branch, ...found }: FoundBranch,
  { trust, known, ...request }: CreateRequest & { trust?: boolean; known: string[] },
): Promise<Entry> {
  await expectNotCheckedOut(context, { ...repository, repoRoot: repository.root }, branch);
  const untrusted = (found.facts.untrusted && !trust) || undefined;
  if (untrusted && encryptionKeysOf(repository)) {
    throw new CoppiceError(
      'refused',
      `${branch} is a stranger's code, and a checkout of this repository would hold its decrypted secrets.`,
      'Read it on the forge first. If you trust it, open it with --trust.',
    );
  }
  const base = await guessBase(context, repository, { head: found.commit, branch, known });
  const existing = { ...found, facts: { ...found.facts, untrusted } };
  const entry = await createWorktree(context, { ...request, branch, base, existing });
  if (entry.untrusted)
    context.notify(
      'warning',
      `${branch} is not known to be this repository's own, so it gets no secrets and runs no script or hook. Once you have read it, "coppice open ${branch} --trust" sets it up.`,
    );
  return entry;
}

async function expectBranch(context: Context, repository: Repository, name: string): Promise<FoundBranch> {
  const { found, doubt } = await findBranch(context, repository, name);
  if (found) return found;
  if (doubt)
    throw new CoppiceError(
      doubt.code,
      `There is no local branch "${name}", and ${doubt.message}`,
      doubt.hint,
    );
  const { branches } = await listBranches(context, repository.root);
  const near = didYouMean(
    name,
    branches.map((other) => other.name).filter((other) => !other.endsWith(name)),
  );
  throw new CoppiceError(
    'bad-ref',
    `There is no branch "${name}" in ${repository.root} or on a remote.`,
    near ?? `"coppice create --branch ${name}" starts one.`,
  );
}
