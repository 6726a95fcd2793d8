import { findRepository } from '../../git/repository.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { expectValidBranch } from '../branches/naming.ts';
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
