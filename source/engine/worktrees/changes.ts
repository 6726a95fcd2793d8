import { readStatus, type Status } from '../../git/status.ts';
import type { Entry } from '../../model/entry.ts';
import type { Context } from '../context.ts';
import { gitIn } from './checkout.ts';
import { provisionedPaths } from './provision.ts';

/** Git's status, less the files that we copied in and the worktree's own ignore rules do not cover. */
export async function readChanges(context: Context, entry: Entry): Promise<Status> {
  const status = await readStatus(gitIn(context, entry).withoutHooks(), { intoSubmodules: !entry.confined });
  if (status.untracked.length === 0) return status;
  const provisioned = provisionedPaths(context.layout, entry);
  return { ...status, untracked: status.untracked.filter((path) => !provisioned.has(path)) };
}
