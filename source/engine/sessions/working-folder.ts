import fs from 'node:fs';
import { join } from 'node:path';
import { branchTip } from '../../git/refs.ts';
import { findRepository } from '../../git/repository.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import type { Session } from '../../model/session.ts';
import { isWithin, realPath } from '../../system/files.ts';
import type { Agent } from '../agents/agent.ts';
import type { Context } from '../core/context.ts';
import { createWorktree } from '../lifecycle/create/create.ts';
import { readyToUse } from '../lifecycle/ready.ts';
import { exposeFolder, exposeWorktree } from '../setup/exposure.ts';
import { ownerOf, worktreeLinkOf } from './create.ts';

export type WorkingFolder = { entry: Entry | undefined; cwd: string };

/** Where a session's next turn runs. A collected worktree is restored, and an expired one made anew. */
export async function prepareWorkingFolder(
  context: Context,
  session: Session,
  agent: Agent,
): Promise<WorkingFolder> {
  const { worktree } = session;
  if (!worktree) {
    await exposeFolder(context, session.workspace);
    return { entry: undefined, cwd: session.workspace };
  }
  const known = context.registry.get('worktrees', worktree.id);
  const entry = known
    ? await readyToUse(context, known)
    : await checkOutAgain(context, session, worktree, agent);
  if (entry.id !== worktree.id || entry.path !== worktree.path) {
    const link = worktreeLinkOf(entry, worktree.subfolder, worktree.baseRef);
    await context.registry.update((change) => change.patch('sessions', session.id, { worktree: link }));
  }
  const cwd = join(entry.path, worktree.subfolder);
  if (!isWithin(entry.path, realPath(cwd)))
    throw new CoppiceError('refused', `${cwd} is a link that leads out of the worktree.`);
  // The base may lack a subfolder that is new in the source checkout.
  fs.mkdirSync(cwd, { recursive: true });
  return { entry: await exposeWorktree(context, entry), cwd };
}

async function checkOutAgain(
  context: Context,
  session: Session,
  worktree: NonNullable<Session['worktree']>,
  agent: Agent,
) {
  const { name, branch, baseRef, repoRoot } = worktree;
  const { commonDir } = await findRepository(context.git, repoRoot);
  const source = (await branchTip(context.git.at(commonDir), branch))
    ? `its kept branch ${branch}`
    : 'the base';
  context.notify('warning', `The snapshot of "${name}" has expired; this is a new checkout of ${source}.`);
  const request = { folder: repoRoot, name, branch, baseRef, preferLocal: true, resumeBranch: true };
  return createWorktree(context, { ...request, owner: ownerOf(session), copyFiles: agent.copyFiles });
}
