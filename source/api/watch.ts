import fs from 'node:fs';
import { join } from 'node:path';
import type { StateFolder } from '../engine/core/context.ts';
import type { Live } from '../engine/core/live.ts';
import type { Broadcast } from '../model/events.ts';
import { isLiveSession } from '../model/session.ts';
import { attentionLog } from '../store/attention-log.ts';
import type { RegistryData } from '../store/registry-file.ts';
import { ChatRelay } from './relay.ts';

const DEBOUNCE_MS = 15;
/** Some file systems never say that a file has changed. */
const POLL_MS = 2000;

const EVENTS = {
  worktrees: 'worktrees.changed',
  sessions: 'sessions.changed',
  cards: 'workboard.changed',
} as const;

/** Turns what any process writes to the registry and the event log into broadcasts. */
export function watchState(
  { layout, registry, events }: StateFolder,
  { ownRuns }: Live,
  now: () => number,
  broadcast: (broadcast: Broadcast) => void,
) {
  const read = () => {
    try {
      return registry.read();
    } catch {
      // Whoever lists again is told what is wrong.
      return undefined;
    }
  };
  let seen: RegistryData | undefined = read();
  const relay = new ChatRelay(layout, ownRuns, broadcast);
  relay.follow(seen?.sessions ?? []);
  let { cursor } = events.tail(1);
  const attention = attentionLog(layout);
  let { cursor: told } = attention.tail(1);
  let timer: NodeJS.Timeout | undefined;
  const look = () => {
    timer = undefined;
    const [before, after] = [seen, read()];
    seen = after;
    if (after) relay.follow(after.sessions);
    if (after?.sessions.some(isLiveSession)) followLiveAgents();
    for (const collection of ['worktrees', 'sessions', 'cards'] as const) {
      const [old, current] = [before?.[collection], after?.[collection]];
      if (old !== current && JSON.stringify(old) !== JSON.stringify(current)) {
        broadcast({ event: EVENTS[collection], payload: { ts: now() } });
      }
    }
    const fresh = events.since(cursor);
    cursor = fresh.cursor;
    for (const payload of fresh.items) broadcast({ event: 'worktrees.lifecycle', payload });
    const news = attention.since(told);
    told = news.cursor;
    for (const payload of news.items) broadcast({ event: 'sessions.attention', payload });
  };
  const lookSoon = () => {
    timer ??= setTimeout(look, DEBOUNCE_MS);
  };
  let reports: fs.FSWatcher | undefined;
  // A holder has Coppice take its report too, but that must first start.
  const followLiveAgents = () => {
    reports ??= watchFolder(
      join(layout.root, 'terminals'),
      (name) => name?.endsWith('.report') && followLiveAgents(),
    );
    import('../engine/sessions/live/follow.ts')
      .then(({ followReports }) => followReports({ layout, registry, host: { now } }))
      // Whoever lists is told what is wrong.
      .catch(() => {});
  };
  if (seen?.sessions.some(isLiveSession)) lookSoon();
  const poll = setInterval(lookSoon, POLL_MS);
  const watcher = watchFolder(layout.root, lookSoon);
  return () => {
    watcher?.close();
    reports?.close();
    relay.stop();
    clearInterval(poll);
    clearTimeout(timer);
  };
}

function watchFolder(path: string, onChange: (name: string | null) => unknown): fs.FSWatcher | undefined {
  try {
    return fs.watch(path, (_event, name) => onChange(name)).on('error', () => {});
  } catch {
    // The system is out of watches; polling goes on.
    return undefined;
  }
}
