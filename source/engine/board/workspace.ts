import { findRepository } from '../../git/repository.ts';
import type { Card } from '../../model/card.ts';
import { messageOf } from '../../model/errors.ts';
import { loadAgent } from '../agents/agent.ts';
import { chooseBase } from '../branches/base.ts';
import type { Context } from '../core/context.ts';
import { inSourceCheckout } from '../core/lookup.ts';

/** A worktree may be gone by the time the card starts, so its source checkout stands in for it. */
export function workspaceAt({ registry }: Context, path: string, branch?: string): Card['workspace'] {
  return { kind: 'worktree', path: inSourceCheckout(registry, path), branch };
}

/** Tells of a typo while its author is there. It is no error: an earlier card may yet make the branch. */
export async function warnOfBadWorkspace(context: Context, { workspace, agentId }: Card): Promise<void> {
  // Only an admin may learn what is on this disk.
  if (!workspace || !context.trusted) return;
  try {
    if (!loadAgent(context, { id: agentId }).useWorktree) return;
    const repository = await findRepository(context.git, workspace.path);
    await chooseBase(context, repository, { baseRef: workspace.branch ?? 'HEAD' });
  } catch (error) {
    context.notify('warning', `As things stand, the card could not start. ${messageOf(error)}`);
  }
}
