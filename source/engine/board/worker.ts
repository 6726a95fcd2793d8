import type { Card } from '../../model/card.ts';
import { messageOf } from '../../model/errors.ts';
import type { RunResult, Session } from '../../model/session.ts';
import { type Agent, expectRunnable, loadAgent } from '../agents/agent.ts';
import { type Context, untrusted } from '../core/context.ts';
import { chooseFolder, createSession } from '../sessions/create.ts';
import { expectWithinReach } from '../sessions/reach.ts';
import { takeTurn } from '../sessions/turn.ts';
import { prepareWorkingFolder } from '../sessions/working-folder.ts';
import { baseFor } from './base.ts';

type Started = { sessionKey: string; finished: Promise<RunResult['denied']> } | { error: string };

/** Readies a claimed card's worktree and starts its agent. A failure blocks this card and no other. */
export async function startCard(caller: Context, card: Card, release: () => void): Promise<Started> {
  const context = card.restricted ? untrusted(caller) : caller;
  const end = async (changes: Partial<Card>) => {
    await patchCard(context, card, changes).catch((error) => context.notify('warning', messageOf(error)));
    release();
    context.notify('info', `${card.title}: ${changes.status}${changes.reason ? ` (${changes.reason})` : ''}`);
  };
  const fail = async (error: unknown) => {
    await context.debug.failure(`The card ${card.id}`, error);
    await end({ status: 'blocked', reason: messageOf(error) });
  };
  try {
    const agent = loadAgent(context, { id: card.agentId });
    const session = await prepareSession(context, card, agent);
    // Several agents' output at once would be noise: it is in each card's session.
    const notify: Context['notify'] = (kind, text) => kind === 'warning' && context.notify(kind, text);
    const settings = {
      autoMerge: agent.autoMerge && context.trusted,
      cleanup: agent.cleanup && context.trusted,
    };
    const turn = takeTurn({ ...context, notify }, session, { prompt: card.prompt || card.title, settings });
    const finished = turn.then(
      (result) => end(statusAfter(result)).then(() => result.denied),
      (error) => fail(error).then(() => undefined),
    );
    return { sessionKey: session.id, finished };
  } catch (error) {
    await fail(error);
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
  const { permissions } = card;
  // The default agent, or an agent's workspace, may have changed since the card was written.
  expectWithinReach(context, { agentId: agent.id, folder, permissions });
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
    const checkout = { folder, name: `wb-${card.id}`, base, baseRef: source?.branch };
    return createSession(context, {
      ...checkout,
      agent,
      label: card.title,
      permissions,
      cardId: card.id,
      // The template may have changed since the card's branch was named.
      branch: card.worktreeId && workspace?.sourcePath ? workspace.branch : undefined,
      resumeBranch: card.worktreeId !== undefined,
    });
  };
  const session = earlier ?? (await create());
  if (session.permissions !== permissions)
    await context.registry.update((change) => change.patch('sessions', session.id, { permissions }));
  const { entry } = await prepareWorkingFolder(context, session, agent);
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
  return { ...session, permissions };
}
