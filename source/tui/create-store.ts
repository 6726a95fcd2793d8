import type { Client } from '../api/client.ts';
import { askingForTrust } from '../api/trust-prompt.ts';
import type { Config } from '../store/config.ts';
import type { Layout } from '../store/layout.ts';
import { nextSuggestion } from './dialogs/suggestion/index.tsx';
import { askToTrust } from './dialogs/trust/index.tsx';
import { keymapFor } from './keymap/rebind.ts';
import { SCREENS } from './screens/index.ts';
import { type Host, Store } from './store/store.ts';
import type { Terminal } from './terminal/terminal.ts';

export type Settings = { config: Config; layout: Layout };

/** Joins the store to the screens, their keys, and the dialogs that come up by themselves. */
export function createStore(
  client: Client,
  host: Host,
  terminal: Terminal,
  { config, layout }: Settings,
): Store {
  const keymap = keymapFor(SCREENS, config, layout.config);
  const store = new Store({ client, host, terminal, config, layout, keymap, nextDialog: nextSuggestion });
  client.call = askingForTrust(client.call.bind(client), (question, signal) =>
    askToTrust(store, question, signal),
  );
  return store;
}
