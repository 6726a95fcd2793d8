import { spawn } from 'node:child_process';
import { delimiter, resolve } from 'node:path';
import { isExecutable } from './files.ts';
import { inheritedLocks } from './locks.ts';
import { systemPath } from './platform.ts';

export type Environment = Readonly<Record<string, string | undefined>>;
export type Command = { program: string; args: readonly string[]; cwd?: string; env: Environment };
export type Finished = { code: number; stdout: Buffer; stderr: string; truncated: boolean };

export type CaptureOptions = {
  input?: string | Buffer;
  /** A lock's descriptor, given as stdin in place of `input`, so that it is held until the program ends. */
  holding?: number;
  signal?: AbortSignal;
  /** The process is ended once it has printed this much. */
  maxBytes?: number;
  /** Takes the output as it comes, in place of `stdout`. */
  onStdout?: (chunk: Buffer) => void;
};

/** The environment for the system's own programs, such as `find`. */
export const SYSTEM_TOOLS: Environment = {
  get PATH() {
    return systemPath();
  },
};

/** Inherited by all that a supervised program starts, so that even a daemon can be traced to it. */
export const TREE_VARIABLE = 'COPPICE_PROCESS_TREE';

/** For a detached program that must outlive the turn or script that we ourselves may be part of. */
export const outsideAnyTree = (env: Environment): Environment => ({ ...env, [TREE_VARIABLE]: '' });

const helpers = new Set<number | undefined>();

/** Whether a process group is that of a short program which this process is running. */
export const isOwnHelper = (group: number): boolean => helpers.has(group);

const MAX_STDERR = 16_384;
/** A daemon that the process left behind may hold its error stream open for ever. */
const DRAIN_MS = 250;

/**
 * Runs a short program to its end. It has a session of its own: it cannot prompt, and a Ctrl-C meant for
 * us cannot stop it halfway through a write.
 */
export function capture(command: Command, options: CaptureOptions = {}): Promise<Finished> {
  const { input, holding, signal, maxBytes = Number.POSITIVE_INFINITY, onStdout } = options;
  return new Promise((finish, fail) => {
    signal?.throwIfAborted();
    const child = spawn(command.program, command.args, {
      cwd: command.cwd,
      env: command.env,
      detached: true,
      stdio: [input === undefined ? (holding ?? 'ignore') : 'pipe', 'pipe', 'pipe', ...inheritedLocks()],
    });
    helpers.add(child.pid);
    const chunks: Buffer[] = [];
    let size = 0;
    let stderr = '';
    let failure: unknown;
    let drain: NodeJS.Timeout | undefined;
    const stop = () => signalGroup(child.pid, 'SIGTERM');
    signal?.addEventListener('abort', stop);
    // A program may exit without reading its input; its exit code tells the rest.
    child.stdin?.on('error', () => {}).end(input);
    child.stdout?.on('data', (chunk: Buffer) => {
      if (size > maxBytes || failure) return;
      size += chunk.length;
      try {
        if (onStdout) onStdout(chunk);
        else chunks.push(chunk);
      } catch (error) {
        failure = error;
      }
      if (size > maxBytes || failure) stop();
    });
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      stderr = (stderr + text).slice(-MAX_STDERR);
    });
    child.on('error', fail);
    child.on('exit', () => {
      drain = setTimeout(() => setImmediate(() => child.stderr?.destroy()), DRAIN_MS);
    });
    child.on('close', (code) => {
      helpers.delete(child.pid);
      clearTimeout(drain);
      signal?.removeEventListener('abort', stop);
      if (failure || signal?.aborted) return fail(failure ?? signal?.reason);
      const truncated = size > maxBytes;
      finish({ code: truncated ? 0 : (code ?? 128), stdout: Buffer.concat(chunks), stderr, truncated });
    });
  });
}

/** Starts a program that outlives us, and whose failure is nobody's concern. */
export function startInBackground(
  { program, args, cwd = '/', env }: Command,
  { input, onError = () => {} }: { input?: string; onError?(error: Error): void } = {},
): void {
  const child = spawn(program, args, {
    cwd,
    env: outsideAnyTree(env),
    detached: true,
    stdio: [input === undefined ? 'ignore' : 'pipe', 'ignore', 'ignore'],
  });
  child.on('error', onError).unref();
  child.stdin?.on('error', () => {}).end(input);
}

function signalGroup(leader: number | undefined, signal: NodeJS.Signals | 0): boolean {
  return leader !== undefined && signalProcess(-leader, signal);
}

/** Returns whether the process is there. */
export function signalProcess(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

export function findProgram(program: string, env: Environment, cwd = '/'): string | undefined {
  const folders = program.includes('/') ? [cwd] : (env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => resolve(folder, program)).find(isExecutable);
}
