import { headlineOf } from '../../model/events.ts';
import { needsYou } from '../data/sessions.ts';
import type { Store } from './store.ts';

/** Rings whenever a task comes to need the user, and counts those that do in the window's title. */
export function callForAttention({ client, lists, terminal, config, redraw, closed }: Store): void {
  const ring = client.subscribe(({ event, payload }) => {
    if (event !== 'sessions.attention' || !config.ui.notifications) return;
    terminal.notify(payload.text ? `${headlineOf(payload)}: ${payload.text}` : headlineOf(payload));
  });
  const count = () => {
    const { length } = lists.sessions.filter(needsYou);
    terminal.setTitle(length > 0 ? `(${length}) coppice` : 'coppice');
  };
  count();
  for (const stop of [ring, redraw.subscribe(count)]) closed.addEventListener('abort', stop);
}
