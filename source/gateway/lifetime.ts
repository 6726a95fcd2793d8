import { setTimeout as sleep } from 'node:timers/promises';
import type { Service } from '../api/service.ts';
import { hasOpenTerminal } from '../store/terminals.ts';
import { lstat } from '../system/files.ts';
import { connectGateway } from './client.ts';
import type { Connections } from './connections.ts';
import { localAddress } from './locate.ts';

type Life = { service: Service; connections: Connections; signal: AbortSignal };

const IDLE_POLL_MS = 1000;
const DRAIN_POLL_MS = 50;
/** How long a UI may take to reach the next gateway, and that one to start. */
const HAND_OVER_MS = 5000;

const pause = (milliseconds: number, signal: AbortSignal) =>
  sleep(milliseconds, undefined, { signal }).catch(() => {});

/** Resolves once there has been no client, work or open terminal for `idleMs`, or the state folder is gone. */
export async function untilUnneeded({ service, connections, signal }: Life, idleMs: number): Promise<void> {
  const folder = () => lstat(service.layout.root)?.ino;
  const hasTerminals = () => hasOpenTerminal(service.layout);
  const atFirst = folder();
  for (let neededAt = performance.now(); !signal.aborted && folder() === atFirst; ) {
    if (service.isBusy || !connections.isEmpty || hasTerminals()) neededAt = performance.now();
    else if (performance.now() - Math.max(neededAt, connections.lastLeftAt) >= idleMs) return;
    await pause(Math.min(IDLE_POLL_MS, idleMs), signal);
  }
}

/** Sends clients and suggestions on to the next gateway, and resolves when the work that was begun here is done. */
export async function drain({ service, connections, signal }: Life): Promise<void> {
  const deadline = performance.now() + HAND_OVER_MS;
  // A request must not be refused as unattended while its UI is on the way.
  if (service.isAttended) setTimeout(service.attachUi(), HAND_OVER_MS).unref();
  while (!signal.aborted) {
    connections.dropQuiet('another gateway has taken over');
    await handOverSuggestions(service).catch(() => {});
    const mayHandOver = service.suggestions.list().length > 0 && performance.now() < deadline;
    if (connections.isEmpty && !service.isBusy && !mayHandOver) return;
    await pause(DRAIN_POLL_MS, signal);
  }
}

async function handOverSuggestions({ suggestions, layout }: Service): Promise<void> {
  for (const suggestion of suggestions.list()) {
    const { id, createdAt, ...task } = suggestion;
    const scope = suggestions.isTrusted(suggestion) ? 'operator.admin' : 'operator.write';
    const next = await connectGateway(await localAddress(layout), { scopes: [scope] });
    await next.call('taskSuggestions.create', task).finally(() => next.close());
    suggestions.forget(id);
  }
}
