import { randomUUID } from 'node:crypto';
import { isAbsolute } from 'node:path';
import { CoppiceError } from '../../model/errors.ts';
import type { Suggestion } from '../../model/suggestion.ts';
import { findDefaultId } from '../agents/agent.ts';
import type { Context } from '../core/context.ts';
import { expectWithinReach } from './reach.ts';

type Task = Pick<Suggestion, 'title' | 'prompt' | 'tldr' | 'cwd' | 'sessionKey'> & { agentId?: string };

/** Offers a task to whoever is watching. It starts nothing. */
export function suggestTask(context: Context, task: Task): Suggestion {
  const { title, prompt, tldr, cwd, sessionKey } = task;
  if (!isAbsolute(cwd))
    throw new CoppiceError('invalid-params', `cwd must be an absolute path, not "${cwd}".`);
  const session = context.registry.get('sessions', sessionKey);
  // A session that runs a bare command has no agent that could take a prompt.
  const agentId =
    (session?.command ? undefined : session?.agentId) ?? task.agentId ?? findDefaultId(context) ?? 'main';
  const isItsOwn = cwd === session?.workspace || cwd === session?.worktree?.path;
  if (!isItsOwn) expectWithinReach(context, { agentId, folder: cwd });
  const suggestion = {
    id: `task_${randomUUID()}`,
    title,
    prompt,
    tldr,
    cwd,
    sessionKey,
    agentId,
    createdAt: context.host.now(),
  };
  context.live.suggestions.add(suggestion, { trusted: context.trusted });
  return suggestion;
}
