import { setTimeout as sleep } from 'node:timers/promises';
import { byPriority, type Card, type DispatchResult } from '../../model/card.ts';
import { type Release, tryLock } from '../../system/locks.ts';
import type { Context } from '../core/context.ts';
import { detached } from '../sessions/turn.ts';
import { cardLock, listCards } from './cards.ts';
import { startCard } from './worker.ts';

/** How soon a card that another process has finished, or a person has made ready, is noticed. */
const POLL_MS = 250;

/**
 * Starts ready cards, and more as those finish, until nothing runs or can start. Without `wait` it answers
 * after the first round and goes on in the background.
 */
export function dispatch(caller: Context, { wait }: { wait: boolean }): Promise<DispatchResult> {
  const result: DispatchResult = { started: [], startFailures: [] };
  return new Promise((answer, fail) => {
    const afterRound = wait ? () => {} : () => answer(structuredClone(result));
    const context = wait ? caller : detached(caller);
    const rounds = (signal: AbortSignal) => keepDispatching({ ...context, signal }, result, afterRound);
    context.live.track(undefined, rounds, context.signal).then(() => answer(result), fail);
  });
}

async function keepDispatching(
  context: Context,
  result: DispatchResult,
  afterRound: () => void,
): Promise<void> {
  const running = new Set<Promise<void>>();
  const start = async ({ card, release }: Claim) => {
    const { id: cardId, title } = card;
    const started = await startCard(context, card, release);
    if ('error' in started) return void result.startFailures.push({ cardId, title, error: started.error });
    result.started.push({ cardId, title, sessionKey: started.sessionKey });
    const finished = started.finished
      .then((denied) => {
        if (denied) result.denied = [...(result.denied ?? []), ...denied.map((one) => ({ ...one, cardId }))];
      })
      .finally(() => running.delete(finished));
    running.add(finished);
  };
  try {
    while (!context.signal?.aborted) {
      const cards = await listCards(context);
      const claims = startable(context, cards).length > 0 ? await claimCards(context) : [];
      await Promise.all(claims.map(start));
      if (claims.length > 0) continue;
      afterRound();
      if (!cards.some(({ status }) => status === 'running') && startable(context, cards).length === 0) return;
      await Promise.race([...running, sleep(POLL_MS)]);
    }
    context.signal?.throwIfAborted();
  } finally {
    await Promise.all(running);
  }
}

/** The ready cards whose predecessors are done, by priority and then age, as many as there is room for. */
function startable({ config }: Context, cards: readonly Card[]): Card[] {
  const unfinished = new Set(cards.filter(({ status }) => status !== 'done').map(({ id }) => id));
  const room = config.board.concurrency - cards.filter(({ status }) => status === 'running').length;
  return cards
    .filter(({ status, after }) => status === 'ready' && !after.some((id) => unfinished.has(id)))
    .sort(byPriority)
    .slice(0, Math.max(0, room));
}

type Claim = { card: Card; release: Release };

/** Under the registry's lock, so that each card starts once and the limit holds across processes. */
async function claimCards(context: Context): Promise<Claim[]> {
  const claims: Claim[] = [];
  try {
    await context.registry.update((change) => {
      for (const ready of startable(context, change.data.cards)) {
        const release = tryLock(cardLock(context.layout, ready));
        const card: Card = { ...ready, status: 'running', reason: undefined, updatedAt: context.host.now() };
        if (release) claims.push({ card: change.put('cards', card), release });
      }
    });
  } catch (error) {
    for (const { release } of claims) release();
    throw error;
  }
  return claims;
}
