import type { ClientEvent } from '../../api/client.ts';
import type { SessionRow } from '../../model/session.ts';
import { isBusy } from '../data/sessions.ts';
import { isAway } from '../data/statuses.ts';
import { offerInit } from '../dialogs/init/index.tsx';
import { callForAttention } from './attention.ts';
import type { Store } from './store.ts';

const POLL_MS = 5000;
const CLOCK_MS = 60_000;

/** Keeps the store in step with the client until it closes. Resolves as soon as there are rows to draw. */
export async function followChanges(store: Store): Promise<void> {
  const unsubscribe = store.client.subscribe((event) => onEvent(store, event));
  const timers = [setInterval(() => poll(store), POLL_MS), setInterval(store.redraw.soon, CLOCK_MS)];
  store.closed.addEventListener('abort', () => {
    unsubscribe();
    timers.forEach(clearInterval);
  });
  await store.lists.load('worktrees', 'sessions');
  timers.push(setTimeout(() => reload(store).then(() => offerInit(store))));
  warnOfConnection(store);
  callForAttention(store);
}

export async function reload({ lists, statuses, conflicts, host }: Store): Promise<void> {
  statuses.expire();
  conflicts.expire();
  await Promise.all([lists.loadAll(), statuses.survey(host.cwd)]);
}

function onEvent(store: Store, event: ClientEvent): void {
  const { lists, statuses, messages } = store;
  lists.hear(event);
  if (event.event === 'sessions.changed') void recountAfterTurns(store);
  if (event.event === 'worktrees.lifecycle' && event.payload.worktreeId) {
    // A merge or its undoing moves a target, which every row is measured against.
    const movesTarget = event.payload.type === 'merge' || event.payload.type === 'undo';
    statuses.expire(movesTarget ? undefined : [event.payload.worktreeId]);
  }
  if (event.event !== 'connection') return;
  // It may say why a key did nothing while the gateway was away.
  if (messages.current?.kind === 'note') messages.clear();
  statuses.expire();
  warnOfConnection(store);
  store.redraw.soon();
}

/** A row that says "done" must not go on showing the counts from before the turn. */
async function recountAfterTurns({ lists, statuses }: Store): Promise<void> {
  const stage = ({ key, state, turns }: SessionRow) => `${key} ${state} ${turns}`;
  const before = new Set(lists.sessions.map(stage));
  await lists.load('sessions');
  const paused = lists.sessions.filter((row) => row.state !== 'running' && !before.has(stage(row)));
  if (paused.length > 0) statuses.expire(paused.flatMap(({ worktree }) => worktree?.id ?? []));
}

function warnOfConnection({ client, messages }: Store): void {
  if (client.connection.warning && !isAway(client)) messages.say(client.connection.warning, 'warning');
}

/** Nothing announces a turn whose process has died, a mended file, or a change on an OpenClaw gateway. */
function poll({ lists, client }: Store): void {
  if (lists.failures.size > 0 || client.obstacle('worktrees.status')) void lists.loadAll();
  else if (lists.sessions.some(isBusy)) void lists.load('sessions', 'cards');
}
