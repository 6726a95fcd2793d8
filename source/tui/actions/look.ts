import { currentScreen } from '../screens/screen.ts';
import type { Store } from '../store/store.ts';

/** The actions that show that someone is reading the selected row. Passing over it, or resting on it, does not. */
const LOOKING = /^(open|reply|review|merge|remove|zoom|scroll-.*|(next|previous)-tab)$/;

/** Marks the selected session as seen, if `action` looks at it. */
export function noteLooking(store: Store, action: string): void {
  const { client, view } = store;
  const session = LOOKING.test(action) ? currentScreen(store).selectedSession?.(store) : undefined;
  if (!session?.unseen || client.obstacle('sessions.seen')) return;
  // A row that is listed only for being new must not go while it is read.
  if (view.cursor(view.screen).id === session.key) view.keep(session.key);
  // If this fails, the session only stays marked as new.
  client.call('sessions.seen', { key: session.key }).catch(() => {});
}
