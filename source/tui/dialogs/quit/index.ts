import { count } from '../../../model/text.ts';
import type { Store } from '../../store/store.ts';
import { confirm } from '../confirm/index.tsx';

/** Asks first if quitting would stop or lose something. Asking twice is a yes. */
export function quit(store: Store): void {
  const { current } = store.dialogs;
  const text = lossesOnQuit(store).join('\n');
  if (!text || isAskingToQuit(store)) {
    store.terminal.quit();
    return;
  }
  // A form comes back if the answer is no.
  if (current?.type) store.dialogs.queue(current);
  const question = confirm(store, { title: 'Quit?', text, verb: 'quit', onYes: () => store.terminal.quit() });
  store.dialogs.open({ ...question, name: 'quit' });
}

export const isAskingToQuit = ({ dialogs }: Store) => dialogs.current?.name === 'quit';

export function lossesOnQuit({ client, jobs, lists, dialogs }: Store): string[] {
  const suggestions = client.connection.mode === 'embedded' ? lists.suggestions.length : 0;
  return [
    client.ownTurns > 0 &&
      `Quitting stops ${count(client.ownTurns, 'running agent')}; the work so far is kept.\nAgents outlive the UI when a gateway runs them: coppice gateway --detach`,
    suggestions > 0 && `Quitting drops ${count(suggestions, 'suggested task')}.`,
    dialogs.current?.hasUnsentText && 'What you have typed has not been sent.',
    ...jobs.running.map(({ label }) => `Under way: ${label}.`),
  ].filter((line) => typeof line === 'string');
}
