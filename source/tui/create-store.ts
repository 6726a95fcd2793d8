import type { Client } from '../api/client.ts';
import { askingForTrust } from '../api/trust-prompt.ts';
import { nextSuggestion } from './dialogs/suggestion/index.tsx';
import { askToTrust } from './dialogs/trust/index.tsx';
import { Keymap } from './keymap/keymap.ts';
import { SCREENS } from './screens/index.ts';
import { type Host, Store } from './store/store.ts';
import type { Terminal } from './terminal/terminal.ts';

/** Joins the store to the screens, their keys, and the dialogs that come up by themselves. */
export function createStore(client: Client, host: Host, terminal: Terminal): Store {
  const store = new Store({
    client,
    host,
    terminal,
    keymap: new Keymap(SCREENS),
    nextDialog: nextSuggestion,
  });
  client.call = askingForTrust(client.call.bind(client), (question, signal) =>
    askToTrust(store, question, signal),
  );
  return store;
}
