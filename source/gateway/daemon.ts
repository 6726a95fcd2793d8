import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Host } from '../engine/core/context.ts';
import { CoppiceError, type ErrorReport } from '../model/errors.ts';
import { findGateway, isGatewayClaimed, retiredGateways } from '../store/gateway-file.ts';
import type { Layout } from '../store/layout.ts';
import { readText } from '../system/files.ts';
import { capture, outsideAnyTree, signalProcess } from '../system/process.ts';

const STOP_PATIENCE_MS = 60_000;
const RETIRE_PATIENCE_MS = 15_000;

/** Asks an automatic gateway to make way. */
export const RETIRE_SIGNAL = 'SIGUSR2';

/** Leaves the command running with its errors in the file $0, and ends with its first line or its death. */
const FIRST_LINE_OF_DAEMON = '{ "$@" 2>>"$0" & } | head -n 1';

type Ready = { url: string; pid: number };

/** Starts `coppice gateway` in a session of its own, and waits until it serves or has said why it cannot. */
export async function detachGateway(host: Host, layout: Layout, options: string[], signal?: AbortSignal) {
  const log = join(layout.root, 'gateway.log');
  if (!(await isGatewayClaimed(layout))) fs.writeFileSync(log, '', { mode: 0o600 });
  const { stdout } = await capture(
    {
      program: '/bin/sh',
      args: ['-c', FIRST_LINE_OF_DAEMON, log, ...host.self, 'gateway', ...options, '--json'],
      // It must not keep a folder in use that the user may delete.
      cwd: '/',
      env: outsideAnyTree({ ...host.env, COPPICE_STATE_DIR: layout.root }),
    },
    { signal },
  );
  if (stdout.length === 0) {
    const lastWords = readText(log)?.trim().slice(-2000);
    throw new CoppiceError('system', `The gateway ended as it started: ${lastWords || 'it gave no reason.'}`);
  }
  const answer: Ready | { error: ErrorReport } = JSON.parse(stdout.toString());
  if ('error' in answer) throw new CoppiceError(answer.error.code, answer.error.message, answer.error.hint);
  return answer;
}

/** Stops the gateway and any retired ones, and waits until their runs have left their work whole. */
export async function stopGateways(layout: Layout, signal: AbortSignal): Promise<boolean> {
  const running = await findGateway(layout);
  const retired = retiredGateways(layout);
  const all = new Set([...retired, ...(running ? [running.pid] : [])]);
  for (const pid of all) signalProcess(pid, 'SIGTERM');
  for (const pid of all) {
    const isThere = async () =>
      (pid === running?.pid && (await holdsClaim(layout, pid))) || retiredGateways(layout).includes(pid);
    await waitWhile(isThere, { pid, patienceMs: STOP_PATIENCE_MS, signal });
  }
  return all.size > 0;
}

/** Has an automatic gateway give up its place, which stops none of its work. Waits too for one that is ending. */
export async function retireAutomatic(layout: Layout): Promise<void> {
  const running = await findGateway(layout);
  if (running && !running.automatic) return;
  if (running) signalProcess(running.pid, RETIRE_SIGNAL);
  const pid = running?.pid;
  await waitWhile(() => holdsClaim(layout, pid), { pid, patienceMs: RETIRE_PATIENCE_MS });
}

async function holdsClaim(layout: Layout, pid: number | undefined): Promise<boolean> {
  return (await isGatewayClaimed(layout)) && ((await findGateway(layout))?.pid ?? pid) === pid;
}

type Wait = { pid: number | undefined; patienceMs: number; signal?: AbortSignal };

async function waitWhile(isThere: () => Promise<boolean>, { pid, patienceMs, signal }: Wait): Promise<void> {
  const deadline = performance.now() + patienceMs;
  while (await isThere()) {
    if (performance.now() > deadline) {
      throw new CoppiceError(
        'unavailable',
        `The gateway${pid ? ` (pid ${pid})` : ''} has not stopped after ${patienceMs / 1000} s.`,
        pid ? `"kill -9 ${pid}" ends it, and loses no work.` : 'Try again once its turns have ended.',
      );
    }
    await sleep(25, undefined, { signal });
  }
}
