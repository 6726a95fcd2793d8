import type { Client } from '../../api/client.ts';
import type { Config } from '../../store/config.ts';
import type { Layout } from '../../store/layout.ts';
import type { Environment } from '../../system/process.ts';
import { Conflicts } from '../data/conflicts.ts';
import { Lists } from '../data/lists.ts';
import { Statuses } from '../data/statuses.ts';
import type { Keymap } from '../keymap/keymap.ts';
import { guessTheme } from '../terminal/background.ts';
import type { Terminal } from '../terminal/terminal.ts';
import { type Dialog, Dialogs } from './dialogs.ts';
import { Jobs } from './jobs.ts';
import { Messages } from './messages.ts';
import { Redraw } from './redraw.ts';
import { Targets } from './targets.ts';
import { View } from './view.ts';

export type Host = { env: Environment; home: string; cwd: string | undefined; now(): number };

type Parts = Pick<Store, 'client' | 'host' | 'terminal' | 'keymap' | 'config' | 'layout'> & {
  /** A dialog to show unasked, when no other is open. */
  nextDialog(store: Store): Dialog | undefined;
};

/**
 * The state that outlives a screen or a hand-over of the terminal. Actions and events change it, and components
 * read it through hooks.
 */
export class Store {
  readonly client: Client;
  readonly host: Host;
  readonly terminal: Terminal;
  readonly keymap: Keymap;
  /** As it was when the UI started. */
  readonly config: Config;
  /** This machine's state folder, whichever gateway the client talks to. */
  readonly layout: Layout;
  readonly targets = new Targets();
  readonly redraw = new Redraw();
  readonly view = new View();
  readonly dialogs = new Dialogs(this.redraw.now);
  readonly jobs = new Jobs(this.redraw.soon);
  readonly messages = new Messages(this.dialogs, () => this.changed());
  readonly lists: Lists;
  readonly statuses: Statuses;
  readonly conflicts: Conflicts;
  readonly #nextDialog: Parts['nextDialog'];
  readonly #states = new Map<unknown, unknown>();
  readonly #closing = new AbortController();
  /** Aborted when the UI ends. */
  readonly closed = this.#closing.signal;

  constructor({ client, host, terminal, keymap, config, layout, nextDialog }: Parts) {
    this.client = client;
    this.host = host;
    this.terminal = terminal;
    this.keymap = keymap;
    this.config = config;
    this.layout = layout;
    this.view.theme = config.ui.theme === 'auto' ? guessTheme(host.env) : config.ui.theme;
    this.#nextDialog = nextDialog;
    this.lists = new Lists(client, () => this.changed());
    this.conflicts = new Conflicts(client, this.redraw.soon, this.closed);
    this.statuses = new Statuses(client, (changed) => {
      this.conflicts.notice(changed);
      this.redraw.soon();
    });
  }

  /** State that belongs to one screen or dialog, declared in its folder. `initial` makes it, and is its key. */
  stateOf<State>(initial: () => State): State {
    if (!this.#states.has(initial)) this.#states.set(initial, initial());
    return this.#states.get(initial) as State;
  }

  /** Brings up whatever dialog is waiting, unless the user is typing, and redraws. */
  changed(): void {
    if (!this.view.isFiltering && !this.view.isLent) this.dialogs.advance(() => this.#nextDialog(this));
    this.redraw.soon();
  }

  close(): void {
    this.#closing.abort();
    this.statuses.watch({ visible: [], lively: [] });
  }
}
