import type { CallOptions, Client, ClientEvent } from '../api/client.ts';
import { describeError, hasCode } from '../model/errors.ts';
import type { Notice } from '../model/events.ts';
import type { Command, Environment } from '../system/process.ts';
import { Conflicts } from './data/conflicts.ts';
import { Lists } from './data/lists.ts';
import { isAway, Statuses } from './data/statuses.ts';
import { report } from './dialogs/report.ts';
import { nextSuggestion } from './dialogs/suggestion.ts';
import { Dialogs } from './state/dialogs.ts';
import { Jobs } from './state/jobs.ts';
import { Redraw } from './state/redraw.ts';
import { isBusy } from './state/rows.ts';
import { View } from './state/view.ts';

export type UiHost = { env: Environment; home: string; cwd: string | undefined; now(): number };

export type Size = { width: number; height: number };

/** What the UI asks of a terminal, beyond showing its frames. */
export interface Terminal {
  readonly size: Size;
  copy(text: string): void;
  refresh(): void;
  /** Lends the terminal to a program, and returns its exit code. */
  handOver(command: Command, greeting: string): Promise<number | null>;
  suspend(): void;
  quit(): void;
}

export type Message = { text: string; kind: 'done' | 'note' | 'warning' | 'failure' };

/** It waits for a key, since the user may be away or in a shell. */
export const isSticky = ({ kind }: Message) => kind === 'warning' || kind === 'failure';

const TITLES = { done: 'Done', note: 'Note', warning: 'Please note', failure: 'That did not work' };

const POLL_MS = 5000;
const CLOCK_MS = 60_000;
const MESSAGE_MS = 20_000;
/** A longer message gets a dialog. */
const MESSAGE_LENGTH = 200;

/** All the state of the UI. Keys and events change it, and React only draws it. */
export class Ui {
  readonly client: Client;
  readonly host: UiHost;
  readonly terminal: Terminal;
  readonly redraw = new Redraw();
  readonly view = new View();
  readonly dialogs = new Dialogs(this.redraw.now);
  readonly jobs = new Jobs(this.redraw.soon);
  readonly lists: Lists;
  readonly statuses: Statuses;
  readonly conflicts: Conflicts;
  /** Suggestions that have been answered or left pending, and so do not come up by themselves. */
  readonly setAside = new Set<string>();
  /** The last prompt or message that was typed and not sent, by the title of its form. */
  readonly drafts = new Map<string, string>();
  /** This UI's own last merge or removal. */
  undoable: { what: 'merge' | 'removal'; worktrees: { id: string; name: string }[] } | undefined;
  message: Message | undefined;
  /** A shell, an editor or an agent has the terminal, or is about to. */
  isVisiting = false;
  #messageTimer: NodeJS.Timeout | undefined;
  readonly #closing = new AbortController();

  constructor(client: Client, host: UiHost, terminal: Terminal) {
    this.client = client;
    this.host = host;
    this.terminal = terminal;
    this.lists = new Lists(client, () => this.changed());
    this.conflicts = new Conflicts(client, this.redraw.soon, this.#closing.signal);
    this.statuses = new Statuses(client, (changed) => {
      this.conflicts.notice(changed);
      this.redraw.soon();
    });
  }

  /** Resolves as soon as there are rows to draw. */
  async start(): Promise<void> {
    const unsubscribe = this.client.subscribe((event) => this.#hear(event));
    const timers = [setInterval(() => this.#poll(), POLL_MS), setInterval(this.redraw.soon, CLOCK_MS)];
    this.#closing.signal.addEventListener('abort', () => {
      unsubscribe();
      timers.forEach(clearInterval);
    });
    await this.lists.load('worktrees');
    timers.push(setTimeout(() => this.reload()));
    this.#warnOfConnection();
  }

  stop(): void {
    this.#closing.abort();
    this.statuses.watch({ visible: [], lively: [] });
  }

  async reload(): Promise<void> {
    this.statuses.expire();
    this.conflicts.expire();
    await Promise.all([this.lists.loadAll(), this.statuses.survey(this.host.cwd)]);
  }

  /** Brings up whatever dialog is waiting, unless the user is typing, and redraws. */
  changed(): void {
    if (!this.view.isFiltering && !this.isVisiting) this.dialogs.advance(() => nextSuggestion(this));
    this.redraw.soon();
  }

  say(news: string, newsKind: Message['kind'] = 'note'): void {
    const unread = this.message && isSticky(this.message) && this.message.text !== news && this.message;
    const text = unread ? `${unread.text} ${news}` : news;
    const kind = unread && newsKind !== 'failure' ? unread.kind : newsKind;
    const isLong = text.length > MESSAGE_LENGTH || text.includes('\n');
    const title = TITLES[kind];
    if (isLong)
      this.dialogs.queue({ ...report(title, text), passesOn: text.includes('u to undo') ? ['u'] : [] });
    this.message = isLong ? undefined : { text, kind };
    clearTimeout(this.#messageTimer);
    const expire = () => {
      this.message = undefined;
      this.redraw.soon();
    };
    if (!isSticky({ text, kind })) this.#messageTimer = setTimeout(expire, MESSAGE_MS).unref();
    this.changed();
  }

  /** Runs a task in the background, with its progress on show, then says what it returned or threw. */
  async work(
    label: string,
    task: (options: CallOptions) => Promise<string | undefined>,
    { isUndoable = false } = {},
  ): Promise<void> {
    const remarks: Notice[] = [];
    const outcome = await this.jobs.run({ label, isUndoable }, remarks, task).then(
      (text) => ({ text, kind: 'done' as const }),
      (error) =>
        hasCode(error, 'interrupted')
          ? { text: `${label} was cancelled.`, kind: 'note' as const }
          : { text: explain(error), kind: 'failure' as const },
    );
    if (this.#closing.signal.aborted) return;
    // Not every gateway says when something has changed.
    await this.lists.load('worktrees', 'sessions', 'cards', 'suggestions');
    this.statuses.expire();
    const notable = remarks.filter(({ kind }) => kind === 'warning' || outcome.kind === 'done');
    const parts = [outcome.text ?? '', ...new Set(notable.map((remark) => remark.text))];
    const text = parts.join(parts.join(' ').length > MESSAGE_LENGTH ? '\n' : ' ').trim();
    const warns = outcome.kind !== 'failure' && remarks.some(({ kind }) => kind === 'warning');
    if (text) this.say(text, warns ? 'warning' : outcome.kind);
    this.changed();
  }

  #hear(event: ClientEvent): void {
    this.lists.hear(event);
    if (event.event === 'worktrees.lifecycle' && event.payload.worktreeId) {
      // A merge or its undoing moves a target, which every row is measured against.
      const movesTarget = event.payload.type === 'merge' || event.payload.type === 'undo';
      this.statuses.expire(movesTarget ? undefined : [event.payload.worktreeId]);
    }
    if (event.event !== 'connection') return;
    // It may say why a key did nothing while the gateway was away.
    if (this.message?.kind === 'note') this.message = undefined;
    this.statuses.expire();
    this.#warnOfConnection();
    this.redraw.soon();
  }

  #warnOfConnection(): void {
    const { connection } = this.client;
    if (connection.warning && !isAway(this.client)) this.say(connection.warning, 'warning');
  }

  /** Nothing announces a turn whose process has died, a mended file, or a change on an OpenClaw gateway. */
  #poll(): void {
    const { lists, client } = this;
    if (lists.failures.size > 0 || client.obstacle('worktrees.status')) void lists.loadAll();
    else if (lists.sessions.some(isBusy)) void lists.load('sessions', 'cards');
  }
}

export function explain(error: unknown): string {
  const { message, hint } = describeError(error);
  return hint ? `${message}${message.includes('\n') ? '\n' : ' '}${hint}` : message;
}
