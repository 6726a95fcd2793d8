import fs from 'node:fs';
import { constants } from 'node:os';
import type { IPty } from '@lydell/node-pty';
import { CoppiceError, hasCode, messageOf } from '../model/errors.ts';
import type { Launch } from '../model/terminal/protocol.ts';
import type { Size, TerminalEnding } from '../model/terminal/terminal.ts';
import { signalProcess } from '../system/process.ts';
import { recordTree } from '../system/process-records.ts';
import { endTrees, TREE_VARIABLE } from '../system/process-tree.ts';
import { resumingAfterSuspend } from './suspension.ts';

/** node-pty has these on Unix, though its types leave them out. */
type Pty = IPty & { fd: number; ptsName: string };

const MAX_UNREAD_BYTES = 4 * 1024 * 1024;
const LONGEST_RETRY_MS = 100;

/** The program on its pty, with all that it starts. */
export class Program {
  /** Both sides of the pty. A child of ours would inherit them. */
  readonly descriptors: number[] = [];
  #pty: Pty | undefined;
  #end: (() => Promise<void>) | undefined;
  #wasClosed = false;
  #unread: Buffer[] = [];
  #unreadBytes = 0;
  /** A shell's jobs are in other groups, and stay suspended. */
  readonly #noteInput = resumingAfterSuspend(() => this.#pty && signalProcess(-this.#pty.pid, 'SIGCONT'));

  /** Resolves when it has exited, its output has been taken, and its tree has ended. */
  start({ command, size, agent }: Launch, records: string, take: (output: string) => void) {
    const { spawn } = loadPty();
    const tree = recordTree(records);
    const env = { ...command.env, [TREE_VARIABLE]: tree.mark };
    const pty = spawn(command.program, [...command.args], { ...size, cwd: command.cwd, env }) as Pty;
    // Its last output would be lost if it were the last to close this side.
    this.descriptors.push(pty.fd, fs.openSync(pty.ptsName, fs.constants.O_RDWR | fs.constants.O_NOCTTY));
    this.#pty = pty;
    let ending: Promise<void> | undefined;
    const endTree = () => (ending ??= endTrees([tree.mark], pty.pid));
    this.#end = () => {
      // An interactive shell ignores SIGTERM. An agent gets its three seconds to save the conversation.
      if (agent === undefined) pty.kill('SIGHUP');
      return endTree();
    };
    pty.onData(take);
    return new Promise<TerminalEnding>((resolve) => {
      pty.onExit(async ({ exitCode, signal }) => {
        this.#pty = undefined;
        const how = signal ? { signal: nameOf(signal) } : { code: exitCode };
        const wasClosed = this.#wasClosed;
        await endTree();
        tree.close();
        resolve({ ...how, wasClosed, at: Date.now() });
      });
    });
  }

  close(): void {
    this.#wasClosed = true;
    if (this.#pty) void this.#end?.();
  }

  resize({ cols, rows }: Size): void {
    this.#pty?.resize(cols, rows);
  }

  /** Returns false, and drops `input`, if the program has left too much unread. */
  write(input: string | Buffer): boolean {
    const bytes = Buffer.from(input);
    if (this.#unreadBytes + bytes.length > MAX_UNREAD_BYTES) return false;
    this.#noteInput(bytes);
    // A buffer costs more than a short answer's bytes.
    this.#unreadBytes += bytes.length + BUFFER_BYTES;
    if (this.#unread.push(bytes) === 1) this.#flush(1);
    return true;
  }

  /** node-pty's own writer has no limit, and spins on a program that does not read. */
  #flush(retryMs: number): void {
    let delay = retryMs;
    for (let next = this.#unread[0]; next && this.#pty; next = this.#unread[0]) {
      let written = next.length;
      try {
        written = fs.writeSync(this.#pty.fd, next);
      } catch (error) {
        if (hasCode(error, 'EAGAIN')) {
          setTimeout(() => this.#flush(Math.min(2 * delay, LONGEST_RETRY_MS)), delay);
          return;
        }
      }
      delay = 1;
      this.#unreadBytes -= written === next.length ? written + BUFFER_BYTES : written;
      if (written === next.length) this.#unread.shift();
      else this.#unread[0] = next.subarray(written);
    }
  }
}

const BUFFER_BYTES = 256;

const nameOf = (signal: number) =>
  Object.entries(constants.signals).find(([, number]) => number === signal)?.[0] ?? `signal ${signal}`;

function loadPty(): typeof import('@lydell/node-pty') {
  try {
    return require('@lydell/node-pty');
  } catch (error) {
    throw new CoppiceError(
      'unavailable',
      `Terminals cannot be opened: ${messageOf(error).split('\n')[0]}`,
      'Install Coppice again, without --omit=optional. "coppice new --headless" needs no terminal.',
    );
  }
}
