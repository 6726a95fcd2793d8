import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { PassThrough, type Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { inheritedLocks } from './locks.ts';
import { type Command, outsideAnyTree, SYSTEM_TOOLS, TREE_VARIABLE } from './process.ts';
import { recordTree, type TreeRecord } from './process-records.ts';
import { endTrees, TAG_DESCRIPTOR } from './process-tree.ts';

export type Ending =
  | { kind: 'exit'; code: number }
  | { kind: 'signal'; signal: string }
  | { kind: 'not-started'; error: Error }
  | { kind: 'stopped' }
  | { kind: 'timed-out' };

export type Supervised = Pick<ChildProcessWithoutNullStreams, 'stdin' | 'stdout' | 'stderr'> & {
  ended: Promise<Ending>;
  stop(): void;
};

type Limits = {
  signal?: AbortSignal;
  timeoutMs?: number;
  /** Lets what it started in the background go on after it has succeeded. */
  allowDaemons?: boolean;
  /** The folder in which it is recorded, so that the next command can end it if we are killed. */
  records?: string;
  /** The id of the worktree with which those daemons end. */
  daemonOwner?: string;
  /** A descriptor of ours for it to read. What is written to its `stdin` then goes nowhere. */
  input?: number;
};

const DRAIN_MS = 250;

/** Starts a long program that is ended with all its children on a stop, a time-out, or our own death. */
export function supervise(command: Command, limits: Limits): Supervised {
  const { signal, timeoutMs, allowDaemons, records, daemonOwner } = limits;
  signal?.throwIfAborted();
  const record = records === undefined ? undefined : recordTree(records);
  const mark = record?.mark ?? randomUUID();
  const child = startMarked(command, mark, record, limits.input);
  const stdin = (child.stdin ?? new PassThrough().resume()).on('error', () => {});
  const cutLifeline = child.pid === undefined ? undefined : attachLifeline(child.pid);
  const closed = new Promise((done) => child.on('close', done));
  let stop = () => {};
  let timer: NodeJS.Timeout | undefined;
  const firstEnding = new Promise<Ending>((end) => {
    stop = () => end({ kind: 'stopped' });
    if (timeoutMs) timer = setTimeout(() => end({ kind: 'timed-out' }), timeoutMs);
    child.on('error', (error) => end({ kind: 'not-started', error }));
    child.on('exit', (code, signal) => {
      end(code === null ? { kind: 'signal', signal: String(signal) } : { kind: 'exit', code });
    });
  });
  signal?.addEventListener('abort', stop);
  const ended = firstEnding.then(async (ending) => {
    clearTimeout(timer);
    signal?.removeEventListener('abort', stop);
    const spared = allowDaemons && ending.kind === 'exit' && ending.code === 0;
    if (child.pid !== undefined && !spared) await endTrees([mark], child.pid);
    record?.close(spared ? daemonOwner : undefined);
    cutLifeline?.();
    await drain(child, closed);
    for (const stream of [child.stdout, child.stderr]) {
      if (spared && !stream.destroyed) readForDaemon(stream);
      stream.destroy();
    }
    stdin.destroy();
    return ending;
  });
  return { stdin, stdout: child.stdout, stderr: child.stderr, ended, stop };
}

function startMarked(
  { program, args, cwd, env }: Command,
  mark: string,
  record?: TreeRecord,
  input?: number,
) {
  let tag: number | undefined;
  try {
    tag = record?.openTag();
    return spawn(program, args, {
      cwd,
      env: { ...env, [TREE_VARIABLE]: mark },
      detached: true,
      stdio: [input ?? 'pipe', 'pipe', 'pipe', ...Array(TAG_DESCRIPTOR - 3).fill('ignore'), tag],
    }) as ChildProcessWithoutNullStreams;
  } catch (error) {
    record?.close();
    throw error;
  } finally {
    if (tag !== undefined) fs.closeSync(tag);
  }
}

export function describeEnding(ending: Ending): string {
  switch (ending.kind) {
    case 'exit':
      return `exited with code ${ending.code}`;
    case 'signal':
      return `was ended by ${ending.signal}`;
    case 'not-started':
      return `could not be started (${ending.error.message})`;
    case 'stopped':
      return 'was stopped';
    case 'timed-out':
      return 'timed out';
  }
}

/** Reads what is left in the pipes, but does not wait for a daemon to close them. */
async function drain(child: ChildProcessWithoutNullStreams, closed: Promise<unknown>): Promise<void> {
  const patience = async () => {
    do await sleep(DRAIN_MS, undefined, { ref: false });
    while (child.stdout.isPaused() && child.stdout.readableLength > 0 && !child.stdout.destroyed);
    await new Promise(setImmediate);
  };
  await Promise.race([closed, patience()]);
}

/** A daemon would die at its next line of output if nobody read it. */
function readForDaemon(stream: Readable): void {
  spawn('cat', [], {
    cwd: '/',
    env: outsideAnyTree(SYSTEM_TOOLS),
    detached: true,
    stdio: [stream, 'ignore', 'ignore'],
  })
    .on('error', () => {})
    .unref();
}

/** A shell that ends the group when its pipe from us closes unannounced, as it does after `kill -9`. */
function attachLifeline(group: number): () => void {
  const script = 'read -r _ || { kill -TERM -"$1" && sleep 2 && kill -KILL -"$1"; }';
  const watcher = spawn('/bin/sh', ['-c', script, 'coppice-lifeline', String(group)], {
    cwd: '/',
    detached: true,
    // Whoever settles our work then waits until the group has been ended.
    stdio: ['pipe', 'ignore', 'ignore', ...inheritedLocks()],
  });
  watcher.on('error', () => {}).unref();
  watcher.stdin?.on('error', () => {});
  return () => watcher.stdin?.end('\n');
}
