import { findRepository } from '../../git/repository.ts';
import type { Entry } from '../../model/entry.ts';
import { isWithin } from '../../system/files.ts';
import type { Context } from '../core/context.ts';
import { allSources } from './runnables.ts';
import { changeTrust, digestsOf } from './trust.ts';

// An agent that a token without `operator.admin` prompts can edit files. So that the token cannot have its edits
// run later, by the hourly cleanup for one, the place is marked before the agent starts.

/** The source checkout's scripts run what they find in the worktree. */
export async function exposeWorktree({ trusted, registry }: Context, entry: Entry): Promise<Entry> {
  if (trusted || entry.restricted) return entry;
  await registry.update((change) => change.patch('worktrees', entry.id, { restricted: true }));
  return { ...entry, restricted: true };
}

/** An agent with no worktree can write the scripts themselves. */
export async function exposeFolder(context: Context, folder: string): Promise<void> {
  if (context.trusted) return;
  const around = await findRepository(context.git, folder).catch(() => undefined);
  const inside = context.registry.read().worktrees.filter(({ sourceRoot }) => isWithin(folder, sourceRoot));
  for (const root of new Set([...(around ? [around] : []), ...inside].map(({ sourceRoot }) => sourceRoot))) {
    const now = digestsOf(await allSources(root));
    await changeTrust(context, root, ({ beforeExposure = now }) => ({ beforeExposure }));
  }
}
