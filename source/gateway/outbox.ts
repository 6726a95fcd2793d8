import type { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import { CoppiceError } from '../model/errors.ts';
import type { Notice } from '../model/events.ts';
import { formatSize } from '../model/text.ts';
import { type Limits, NOTICE_EVENT } from './protocol.ts';
import { toWireError, type WireError } from './wire-error.ts';

/** Events wait this long for company: a write for each of them and each client would take a whole core. */
const GATHER_MS = 25;
const GATHER_BYTES = 256 * 1024;

const LEFT_OUT: Notice = { kind: 'warning', text: 'Some output is left out: it came too fast to be sent.' };

export const eventFrame = (event: string, payload: unknown) => encode({ type: 'event', event, payload });

/** All that goes out on one connection, in order and in bounded memory. */
export class Outbox {
  readonly #socket: WebSocket;
  readonly #stream: Duplex;
  readonly #limits: Limits;
  readonly #onOverflow: () => void;
  #gathering: NodeJS.Timeout | undefined;
  #droppingNotices = false;

  constructor(socket: WebSocket, stream: Duplex, limits: Limits, onOverflow: () => void) {
    this.#socket = socket;
    this.#stream = stream;
    this.#limits = limits;
    this.#onOverflow = onOverflow;
  }

  get isOpen(): boolean {
    return this.#socket.readyState === this.#socket.OPEN;
  }

  get isCongested(): boolean {
    return this.isOpen && this.#socket.bufferedAmount > this.#limits.congestedBytes;
  }

  answer(id: string, payload: unknown): void {
    this.#respond(id, { ok: true, payload });
  }

  refuse(id: string, error: WireError): void {
    this.#respond(id, { ok: false, error });
  }

  /** Takes a finished frame, which many connections may share. */
  tell(frame: Buffer): void {
    if (!this.isOpen || frame.length > this.#limits.frameBytes) return;
    if (!this.#gathering) {
      this.#stream.cork();
      this.#gathering = setTimeout(() => this.flush(), GATHER_MS);
    }
    this.#send(frame);
    if (this.#socket.bufferedAmount > GATHER_BYTES) this.flush();
  }

  notify(id: string, notice: Notice): void {
    if (!this.isOpen || (this.isCongested && this.#droppingNotices)) return;
    this.#droppingNotices = this.isCongested;
    this.tell(eventFrame(NOTICE_EVENT, { id, ...(this.#droppingNotices ? LEFT_OUT : notice) }));
  }

  flush(): void {
    if (!this.#gathering) return;
    clearTimeout(this.#gathering);
    this.#gathering = undefined;
    this.#stream.uncork();
  }

  #respond(id: string, outcome: object): void {
    if (!this.isOpen) return;
    const frame = encode({ type: 'res', id, ...outcome });
    const most = this.#limits.frameBytes;
    this.#send(frame.length <= most ? frame : tooBig(id, frame.length, most));
    this.flush();
  }

  #send(frame: Buffer): void {
    if (this.#socket.bufferedAmount > this.#limits.bufferedBytes) this.#onOverflow();
    else this.#socket.send(frame, { binary: false });
  }
}

const encode = (frame: object) => Buffer.from(JSON.stringify(frame));

function tooBig(id: string, bytes: number, most: number): Buffer {
  const error = new CoppiceError(
    'limit',
    `The answer is ${formatSize(bytes)}, and a gateway frame holds at most ${formatSize(most)}.`,
    'Ask for less, or use --embedded where the gateway runs.',
  );
  return encode({ type: 'res', id, ok: false, error: toWireError(error) });
}
