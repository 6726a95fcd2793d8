import { type Card, type CardStatus, cardStatus } from '../../model/card.ts';
import { CoppiceError } from '../../model/errors.ts';
import { count } from '../../model/text.ts';
import type { Store } from '../store/store.ts';
import { runJob } from './run-job.ts';

/** Only dispatch makes a card run. */
const SETTABLE: CardStatus[] = cardStatus.options.filter((status) => status !== 'running');

export function moveCard(store: Store, { id, title, status: from }: Card, direction: 1 | -1): void {
  const status = SETTABLE[SETTABLE.indexOf(from) + direction];
  if (from === 'running') {
    store.messages.say(`"${title}" is running. Press ${store.keymap.keyOf('stop')} to stop it first.`);
    return;
  }
  if (!status) return;
  // Shown at once, so that the next key moves it on from here. The list is read again afterwards.
  store.lists.cards = store.lists.cards.map((card) => (card.id === id ? { ...card, status } : card));
  void runJob(store, 'Moving the card', async (options) => {
    await store.client.call('workboard.cards.move', { id, status }, options);
    return undefined;
  });
}

export function dispatch(store: Store): Promise<void> {
  return runJob(store, 'Dispatching', async (options) => {
    const { started, startFailures } = await store.client.call('workboard.cards.dispatch', {}, options);
    const summary = `Started ${count(started.length, 'card')}.`;
    const failures = startFailures.map(({ title, error }) => `"${title}" is blocked: ${error}`);
    if (failures.length > 0) throw new CoppiceError('refused', [summary, ...failures].join('\n'));
    return started.length > 0
      ? summary
      : 'No card can start now. One must be ready, with the cards that it waits for done.';
  });
}
