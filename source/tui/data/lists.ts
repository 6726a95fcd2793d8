import type { Client, ClientEvent } from '../../api/client.ts';
import type { MethodName } from '../../api/methods.ts';
import type { Card } from '../../model/card.ts';
import { describeError, type ErrorReport } from '../../model/errors.ts';
import type { LifecycleEvent } from '../../model/events.ts';
import type { SessionRow } from '../../model/session.ts';
import type { Suggestion } from '../../model/suggestion.ts';
import type { WorktreeRecord } from '../../model/worktree.ts';
import { isBusy } from './sessions.ts';

const METHODS = {
  worktrees: 'worktrees.list',
  sessions: 'sessions.list',
  cards: 'workboard.cards.list',
  suggestions: 'taskSuggestions.list',
  events: 'events.list',
} as const satisfies Record<string, MethodName>;

export type ListName = keyof typeof METHODS;

const CHANGES: Partial<Record<ClientEvent['event'], ListName>> = {
  'worktrees.changed': 'worktrees',
  'sessions.changed': 'sessions',
  'workboard.changed': 'cards',
  'task.suggestion': 'suggestions',
};

const MAX_EVENTS = 1000;

/** Our copies of the lists that the screens show. */
export class Lists {
  worktrees: readonly WorktreeRecord[] = [];
  sessions: readonly SessionRow[] = [];
  cards: readonly Card[] = [];
  suggestions: readonly Suggestion[] = [];
  events: readonly LifecycleEvent[] = [];
  /** Why a list could not be read, the last time. */
  readonly failures = new Map<ListName, ErrorReport>();
  readonly #client: Client;
  readonly #onChange: () => void;
  readonly #latest = new Map<ListName, Promise<void>>();
  readonly #queued = new Set<ListName>();
  #index: { of: unknown; byWorktree: Map<string | undefined, SessionRow> } | undefined;

  constructor(client: Client, onChange: () => void) {
    this.#client = client;
    this.#onChange = onChange;
  }

  /** An OpenClaw gateway has methods of these names too, but its sessions and cards have other shapes. */
  obstacle(list: ListName): string | undefined {
    const needsOurShape = list === 'sessions' || list === 'cards';
    return (
      this.#client.obstacle(METHODS[list]) ??
      (needsOurShape ? this.#client.obstacle('sessions.transcript') : undefined)
    );
  }

  /** The session at work in a worktree, else its newest. */
  sessionIn(worktreeId: string): SessionRow | undefined {
    if (this.#index?.of !== this.sessions) {
      const first = [...this.sessions.filter(isBusy), ...this.sessions].reverse();
      this.#index = { of: this.sessions, byWorktree: new Map(first.map((row) => [row.worktree?.id, row])) };
    }
    return this.#index.byWorktree.get(worktreeId);
  }

  /** What a worktree is for: its card's title or its session's label. */
  purposeOf({ ownerKind, ownerId }: WorktreeRecord): string | undefined {
    if (ownerKind === 'workboard') return this.cards.find(({ id }) => id === ownerId)?.title;
    return ownerKind === 'session' ? this.sessions.find(({ key }) => key === ownerId)?.label : undefined;
  }

  hear(event: ClientEvent): void {
    const changed = CHANGES[event.event];
    if (changed) void this.load(changed);
    if (event.event === 'connection') void this.loadAll();
    if (event.event !== 'worktrees.lifecycle') return;
    this.events = [...this.events.slice(1 - MAX_EVENTS), event.payload];
    this.#onChange();
  }

  loadAll(): Promise<void> {
    return this.load('worktrees', 'sessions', 'cards', 'suggestions', 'events');
  }

  /** Resolves with lists that were read after the call. Any number of calls meanwhile share one reading. */
  async load(...lists: ListName[]): Promise<void> {
    for (const list of lists.filter((name) => !this.#queued.has(name))) {
      this.#queued.add(list);
      const previous = this.#latest.get(list) ?? Promise.resolve();
      this.#latest.set(
        list,
        previous.then(() => this.#read(list)),
      );
    }
    await Promise.all(lists.map((list) => this.#latest.get(list)));
  }

  async #read(list: ListName): Promise<void> {
    this.#queued.delete(list);
    if (this.obstacle(list)) return;
    const state = () => JSON.stringify([this[list], this.failures.get(list)]);
    const before = state();
    try {
      const answer = await this.#client.call(METHODS[list], list === 'events' ? { limit: MAX_EVENTS } : {});
      // Each answer holds its rows under the list's own name.
      Object.assign(this, { [list]: Reflect.get(answer, list) });
      this.failures.delete(list);
    } catch (error) {
      this.failures.set(list, describeError(error));
    }
    if (state() !== before) this.#onChange();
  }
}
