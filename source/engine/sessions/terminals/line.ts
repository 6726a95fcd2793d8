import type { Socket } from 'node:net';
import { CoppiceError, hasCode } from '../../../model/errors.ts';
import { HOLDER_PROTOCOL, type HolderAnswer, type HolderCalls } from '../../../model/terminal/protocol.ts';
import type { TerminalRef } from '../../../model/terminal/terminal.ts';
import type { Layout } from '../../../store/layout.ts';
import { terminalFile } from '../../../store/terminals.ts';
import { connectTo, jsonLine, readJsonLines } from '../../../system/local-socket.ts';

/** One connection to a holder. Once that has gone, every call fails with `not-found`. */
export class HolderLine {
  readonly #socket: Socket;
  readonly #name: string;
  readonly #pending = new Map<number, (answer: Omit<HolderAnswer, 'id'>) => void>();
  #lastId = 0;

  static async open(layout: Layout, terminal: TerminalRef): Promise<HolderLine> {
    try {
      return new HolderLine(await connectTo(terminalFile(layout, terminal, 'sock')), terminal.name);
    } catch (error) {
      throw hasCode(error, 'ENOENT', 'ECONNREFUSED', 'ECONNRESET') ? notOpen(terminal.name) : error;
    }
  }

  private constructor(socket: Socket, name: string) {
    this.#socket = socket;
    this.#name = name;
    readJsonLines<HolderAnswer>(socket, (answer) => this.#pending.get(answer.id)?.(answer));
    socket.on('error', () => {}).on('close', () => this.close());
  }

  call<Call extends keyof HolderCalls>(call: Call, params: Parameters<HolderCalls[Call]>[0]) {
    return new Promise<ReturnType<HolderCalls[Call]>>((resolve, reject) => {
      if (this.#socket.destroyed) throw notOpen(this.#name);
      const id = ++this.#lastId;
      this.#pending.set(id, ({ result, error }) => {
        this.#pending.delete(id);
        if (error) reject(new CoppiceError(error.code, error.message, error.hint));
        else resolve(result as ReturnType<HolderCalls[Call]>);
      });
      this.#socket.write(jsonLine({ protocol: HOLDER_PROTOCOL, id, call, params }));
    });
  }

  close(error = notOpen(this.#name)): void {
    this.#socket.destroy();
    for (const settle of this.#pending.values()) settle({ error });
  }

  /** Gives up on a holder that is suspended, say, and does not answer `call` in time. */
  async promptly<Result>(call: Promise<Result>): Promise<Result> {
    const message = `The terminal "${this.#name}" does not answer.`;
    const timer = setTimeout(() => this.close(new CoppiceError('unavailable', message)), PATIENCE_MS);
    return call.finally(() => clearTimeout(timer));
  }
}

const PATIENCE_MS = 15_000;

const notOpen = (name: string) => new CoppiceError('not-found', `The terminal "${name}" is not open.`);
