import { remotesOf } from '../../git/counterpart.ts';
import { HEADS, listRefs, REMOTES } from '../../git/refs.ts';
import { findRepository } from '../../git/repository.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { expectValidBranch } from '../branches/naming.ts';
import { gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { type CreateRequest, createWorktree } from '../lifecycle/create/create.ts';
import { findBranch } from './find-branch.ts';
import { checkOutBranch } from './open.ts';

export type StartRequest = CreateRequest & {
  /** If `branch` exists, here or on a remote, work on it. */
  openBranch?: boolean;
  takeChanges?: boolean;
};

/** A worktree as a person asks for one: on a new branch, or on one that exists. */
export async function startWorktree(context: Context, request: StartRequest): Promise<Entry> {
  const { branch, baseRef, openBranch } = request;
  // The branches of runs and cards are named by us.
  if (branch !== undefined && (openBranch || !request.owner)) await expectValidBranch(context, branch);
  const isNew = request.takeChanges || !(openBranch || request.owner);
  if (branch !== undefined && isNew) await checkAgainstRemotes(context, request.folder, branch);
  if (request.takeChanges) return (await import('./take-changes.ts')).createWithChanges(context, request);
  if (branch === undefined || !openBranch) return createWorktree(context, request);
  const repository = await findRepository(context.git, request.folder);
  const { found } = await findBranch(context, repository, branch);
  if (!found) return createWorktree(context, request);
  if (baseRef !== undefined) {
    const message = `The branch "${branch}" exists, so it cannot start from ${baseRef}.`;
    throw new CoppiceError(
      'refused',
      message,
      'Leave out the base to work on it, or choose another branch name.',
    );
  }
  return checkOutBranch(context, repository, found, { ...request, known: [] });
}

/** As last fetched. A local branch called origin/main would hide the remote's from every git command. */
async function checkAgainstRemotes(context: Context, folder: string, branch: string): Promise<void> {
  const repository = await findRepository(context.git, folder);
  const wanted = [branch, ...remotesOf(repository.config).map((remote) => `${remote}/${branch}`)];
  const refs = await listRefs(
    gitOf(context, repository),
    HEADS + branch,
    ...wanted.map((name) => REMOTES + name),
  );
  const has = (ref: string) => refs.some(({ name }) => name === ref);
  const namesake = wanted.find((name) => has(REMOTES + name));
  if (!namesake || has(HEADS + branch)) return;
  const hint = `"coppice open ${namesake}" works on that one.`;
  if (namesake === branch)
    throw new CoppiceError('taken', `"${branch}" is the name of a remote's branch.`, hint);
  context.notify('warning', `${branch} is a new branch, with nothing of ${namesake}. ${hint}`);
}
