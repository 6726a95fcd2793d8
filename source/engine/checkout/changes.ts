import { join } from 'node:path';
import type { Git } from '../../git/git.ts';
import { clearSkipWorktree, withScratchIndex } from '../../git/index-file.ts';
import { readStatus, type Status } from '../../git/status.ts';
import type { Entry } from '../../model/entry.ts';
import { exists } from '../../system/files.ts';
import type { RawPath } from '../../system/raw-path.ts';
import { gitIn } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { provisionedPaths } from '../setup/provision.ts';

/** Git's status, less the files that we copied in and the worktree's own ignore rules do not cover. */
export async function readChanges(context: Context, entry: Entry): Promise<Status> {
  const status = await readStatus(gitIn(context, entry).withoutHooks(), { intoSubmodules: !entry.confined });
  return withoutProvisioned(context, entry, status);
}

export function withoutProvisioned(context: Context, entry: Entry, status: Status): Status {
  if (status.untracked.length === 0) return status;
  const provisioned = provisionedPaths(context.layout, entry);
  return { ...status, untracked: status.untracked.filter((path) => !provisioned.has(path)) };
}

/** Git on a copy of the worktree's index in `scratch`, which sees the changes to `unstaged` as status did. */
export async function withCopyOfIndex(
  context: Context,
  entry: Entry,
  scratch: string,
  unstaged: readonly RawPath[] = [],
): Promise<Git> {
  const git = withScratchIndex(gitIn(context, entry).withoutHooks(), scratch, join(entry.adminDir, 'index'));
  // A file written outside the sparse patterns is still flagged as left out.
  if (exists(join(entry.adminDir, 'info/sparse-checkout'))) await clearSkipWorktree(git, unstaged);
  return git;
}
