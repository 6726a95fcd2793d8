import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Host } from '../engine/context.ts';
import { CoppiceError, type ErrorReport } from '../model/errors.ts';
import { findGateway, isGatewayClaimed, type RunningGateway } from '../store/gateway-file.ts';
import type { Layout } from '../store/layout.ts';
import { readText } from '../system/files.ts';
import { capture, signalProcess } from '../system/process.ts';

const STOP_PATIENCE_MS = 60_000;

/** Leaves the command running with its errors in the file $0, and ends with its first line or its death. */
const FIRST_LINE_OF_DAEMON = '{ "$@" 2>>"$0" & } | head -n 1';

type Ready = { url: string; pid: number };

/** Starts `coppice gateway` in a session of its own, and waits until it serves or has said why it cannot. */
export async function detachGateway(host: Host, layout: Layout, options: string[], signal: AbortSignal) {
  const log = join(layout.root, 'gateway.log');
  if (!(await isGatewayClaimed(layout))) fs.writeFileSync(log, '', { mode: 0o600 });
  const { stdout } = await capture(
    {
      program: '/bin/sh',
      args: ['-c', FIRST_LINE_OF_DAEMON, log, ...host.self, 'gateway', '--json', ...options],
      // It must not keep a folder in use that the user may delete.
      cwd: '/',
      env: { ...host.env, COPPICE_STATE_DIR: layout.root },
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

/** Asks the gateway to stop, and waits until its runs have left their work whole. */
export async function stopGateway(
  layout: Layout,
  { pid }: RunningGateway,
  signal: AbortSignal,
): Promise<void> {
  signalProcess(pid, 'SIGTERM');
  const deadline = performance.now() + STOP_PATIENCE_MS;
  const isReplaced = async () => ((await findGateway(layout))?.pid ?? pid) !== pid;
  while ((await isGatewayClaimed(layout)) && !(await isReplaced())) {
    if (performance.now() > deadline) {
      throw new CoppiceError(
        'unavailable',
        `The gateway (pid ${pid}) has not stopped after ${STOP_PATIENCE_MS / 1000} s.`,
        `"kill -9 ${pid}" ends it, and loses no work.`,
      );
    }
    await sleep(25, undefined, { signal });
  }
}
