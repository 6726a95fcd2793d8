import { lastCommitTime } from '../../git/history.ts';
import { findRepository } from '../../git/repository.ts';
import { isLive } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { slug } from '../../model/names.ts';
import { numbered } from '../../model/prompt-names.ts';
import type { Suggestion } from '../../model/suggestion.ts';
import { loadAgent } from '../agents/agent.ts';
import type { Base } from '../branches/base.ts';
import { readChanges } from '../checkout/changes.ts';
import { expectSound, gitIn } from '../core/checkout.ts';
import { type Context, untrusted } from '../core/context.ts';
import { inSourceCheckout } from '../core/lookup.ts';
import { captureWork } from '../merge/commit-work.ts';
import { createSessionWithFreeName } from './create.ts';
import { sendInBackground } from './turn.ts';

/** Starts the task in a new session and worktree, and returns the session's key. */
export function acceptSuggestion(caller: Context, taskId: string, from: 'base' | 'session'): Promise<string> {
  const { suggestions } = caller.live;
  return suggestions.accept(taskId, async (suggestion) => {
    const context = suggestions.isTrusted(suggestion) ? caller : untrusted(caller);
    const agent = { ...loadAgent(context, { id: suggestion.agentId }), useWorktree: true };
    const folder = inSourceCheckout(context.registry, suggestion.cwd);
    const base = from === 'session' ? await workOfSession(context, suggestion, folder) : undefined;
    const session = await createSessionWithFreeName(
      context,
      { agent, folder, label: suggestion.title, base },
      numbered(slug(suggestion.title, 56) || 'task'),
    );
    sendInBackground(context, session, suggestion.prompt);
    return session.id;
  });
}

/** The suggesting session's commits and uncommitted edits, which stay in its worktree as they are. */
async function workOfSession(context: Context, { sessionKey }: Suggestion, folder: string): Promise<Base> {
  const id = context.registry.get('sessions', sessionKey)?.worktree?.id;
  const entry = id ? context.registry.get('worktrees', id) : undefined;
  if (!entry || !isLive(entry) || entry.commonDir !== (await findRepository(context.git, folder)).commonDir) {
    throw new CoppiceError(
      'refused',
      `The suggesting session has no live worktree of ${folder} to start from.`,
    );
  }
  expectSound(entry);
  // With its parent's date, the same work is the same commit, which all the tasks that start from it share.
  const commit = {
    message: `Work in progress from ${entry.name}`,
    at: await lastCommitTime(gitIn(context, entry)),
  };
  const baseCommit = await captureWork(context, entry, await readChanges(context, entry), commit);
  return {
    baseRef: entry.branch,
    baseCommit,
    target: entry.target,
    confined: entry.confined,
    untrusted: entry.untrusted,
  };
}
