import type { Card } from '../../model/card.ts';
import { messageOf } from '../../model/errors.ts';
import type { RunResult, Session } from '../../model/session.ts';
import { type Agent, expectRunnable, loadAgent } from '../agents/agent.ts';
import type { Context } from '../context.ts';
import { chooseFolder, createSession } from '../sessions/create.ts';
import { takeTurn } from '../sessions/turn.ts';
import { prepareWorkplace } from '../sessions/workplace.ts';
import { baseFor } from './base.ts';

type Started = { sessionKey: string; finished: Promise<void> } | { error: string };

/** Readies a claimed card's worktree and starts its agent. A failure blocks this card and no other. */
export async function startCard(context: Context, card: Card, release: () => void): Promise<Started> {
  const end = async (changes: Partial<Card>) => {
    await patchCard(context, card, changes).catch((error) => context.notify('warning', messageOf(error)));
    release();
    context.notify('info', `${card.title}: ${changes.status}${changes.reason ? ` (${changes.reason})` : ''}`);
  };
  try {
    const agent = loadAgent(context, { id: card.agentId });
    const session = await prepareSession(context, card, agent);
    // Several agents' output at once would be noise: it is in each card's session.
    const notify: Context['notify'] = (kind, text) => kind === 'warning' && context.notify(kind, text);
    const settings = { autoMerge: agent.autoMerge, cleanup: agent.cleanup };
    const finished = takeTurn({ ...context, notify }, session, {
      prompt: card.prompt || card.title,
      settings,
    })
      .then(statusAfter, (error): Partial<Card> => ({ status: 'blocked', reason: messageOf(error) }))
      .then(end);
    return { sessionKey: session.id, finished };
  } catch (error) {
    await end({ status: 'blocked', reason: messageOf(error) });
    return { error: messageOf(error) };
  }
}

function statusAfter({ exit, outcome, reason, refused }: RunResult): Partial<Card> {
  if (outcome === 'merged') return { status: 'done' };
  const succeeded = exit === 'success' && !refused && (outcome === 'kept' || outcome === 'cleaned');
  return succeeded ? { status: 'review' } : { status: 'blocked', reason };
}

function patchCard({ registry, host }: Context, { id }: Card, changes: Partial<Card>) {
  return registry.update((change) => change.patch('cards', id, { ...changes, updatedAt: host.now() }));
}

/** Creates, reuses or restores `wb-<card id>`, and writes its path and branch back to the card. */
async function prepareSession(context: Context, card: Card, agent: Agent): Promise<Session> {
  const { workspace } = card;
  const source = workspace?.sourcePath
    ? { path: workspace.sourcePath, branch: workspace.sourceBranch }
    : workspace;
  const folder = chooseFolder(agent, { cwd: source?.path });
  expectRunnable(context, agent);
  // Another agent cannot go on with this one's conversation.
  const earlier = context.registry
    .read()
    .sessions.findLast(({ cardId, agentId }) => cardId === card.id && agentId === agent.id);
  const create = async () => {
    const base =
      agent.useWorktree && !card.worktreeId
        ? await baseFor(context, card, folder, source?.branch)
        : undefined;
    const place = { folder, name: `wb-${card.id}`, base, baseRef: source?.branch, preferLocal: true };
    return createSession(context, {
      ...place,
      agent,
      label: card.title,
      cardId: card.id,
      resumeBranch: card.worktreeId !== undefined,
    });
  };
  const session = earlier ?? (await create());
  const { entry } = await prepareWorkplace(context, session, agent);
  const written = entry && {
    kind: 'worktree' as const,
    path: entry.path,
    branch: entry.branch,
    sourcePath: folder,
    sourceBranch: source?.branch,
  };
  await patchCard(context, card, {
    sessionKey: session.id,
    worktreeId: entry?.id,
    workspace: written ?? workspace,
  });
  return session;
}
