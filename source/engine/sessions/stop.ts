import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Session } from '../../model/session.ts';
import type { Layout } from '../../store/layout.ts';
import { exists, replaceFile } from '../../system/files.ts';
import { isLocked } from '../../system/locks.ts';
import type { Context } from '../core/context.ts';
import { closeAgent } from './live/close.ts';
import { turnLock } from './turn-locks.ts';

const POLL_MS = 150;

// A turn in another process is asked to stop by a file, since a signal would stop its other turns too.
const requestFile = (layout: Layout, runId: string) => layout.locks(`stop-${runId}`);

/** Ends the session's turn, or its live agent, with its whole process tree, and keeps its work. Returns whether one was running. */
export async function stopSession(context: Context, session: Session): Promise<boolean> {
  const { live, registry, layout, signal } = context;
  const wasLive = await closeAgent(context, session);
  const stoppedHere = (await live.stop(session.id)) || wasLive;
  const runningId = () =>
    isLocked(turnLock(layout, session)) ? registry.get('sessions', session.id)?.runId : undefined;
  const runId = runningId();
  if (!runId) return stoppedHere;
  replaceFile(requestFile(layout, runId), '');
  while (runningId() === runId) await sleep(POLL_MS / 3, undefined, { signal });
  fs.rmSync(requestFile(layout, runId), { force: true });
  return true;
}

/** A signal that aborts with `outer`, or when another process asks. */
export function watchForStop(
  layout: Layout,
  runId: string,
  outer: AbortSignal,
): { signal: AbortSignal; unwatch(): void } {
  const controller = new AbortController();
  const abort = () => controller.abort();
  if (outer.aborted) abort();
  outer.addEventListener('abort', abort);
  const timer = setInterval(() => exists(requestFile(layout, runId)) && abort(), POLL_MS);
  return { signal: controller.signal, unwatch: () => clearInterval(timer) };
}
