import type { TLSSocket } from 'node:tls';
import { WebSocket } from 'ws';
import * as z from 'zod/mini';
import type { CallOptions } from '../api/client.ts';
import { CoppiceError, messageOf } from '../model/errors.ts';
import { formatSize } from '../model/text.ts';
import { type Address, parseGatewayUrl } from './address.ts';
import { CANCEL_METHOD, CLOSE, LIMITS, NOTICE_EVENT } from './protocol.ts';
import { fromWireError, wireError } from './wire-error.ts';

const serverFrame = z.discriminatedUnion('type', [
  z.object({ type: z.literal('event'), event: z.string(), payload: z.optional(z.unknown()) }),
  z.object({
    type: z.literal('res'),
    id: z.string(),
    ok: z.boolean(),
    payload: z.optional(z.unknown()),
    error: z.optional(wireError),
  }),
]);
const noticeEvent = z.object({
  id: z.string(),
  kind: z.enum(['progress', 'info', 'warning', 'output']),
  text: z.string(),
});

const FAREWELL_MS = 1000;

type Pending = Pick<CallOptions, 'onNotice'> & {
  resolve(payload: unknown): void;
  reject(error: Error): void;
};

/** One WebSocket to a gateway, which pairs requests with their answers. */
export class Link {
  /** Says why the link ended. */
  readonly ended: Promise<CoppiceError>;
  /** Whether the gateway can cancel a call. If it cannot, a cancelled call is only abandoned. */
  canCancel = false;
  onEvent: (event: string, payload: unknown) => void = () => {};
  readonly #socket: WebSocket;
  readonly #pending = new Map<string, Pending>();
  #watchdog: NodeJS.Timeout | undefined;
  #cause: string | undefined;
  #lastId = 0;

  constructor({ url, fingerprint }: Address) {
    const options = { perMessageDeflate: false, closeTimeout: FAREWELL_MS, rejectUnauthorized: !fingerprint };
    const socket = new WebSocket(parseGatewayUrl(url), options);
    this.#socket = socket;
    let opened = false;
    socket.on('upgrade', ({ socket: stream }) => {
      opened = !fingerprint || (stream as TLSSocket).getPeerCertificate?.().fingerprint256 === fingerprint;
      if (!opened) this.#abandon('its TLS certificate is not the expected one');
    });
    socket.on('message', (frame: Buffer) => this.#receive(frame));
    socket.on('error', (error) => {
      this.#cause ??= messageOf(error);
    });
    this.ended = new Promise((resolve) => {
      socket.on('close', (code, reason) => {
        clearTimeout(this.#watchdog);
        const cause = this.#cause ?? (reason.toString() || `the connection closed (code ${code})`);
        const error = new CoppiceError(
          'unavailable',
          `${opened ? 'Lost' : 'Cannot reach'} the gateway at ${url}: ${cause}`,
        );
        for (const { reject } of this.#pending.values()) reject(error);
        resolve(error);
      });
    });
  }

  /** Ends the link if nothing arrives for this long. */
  expectTrafficEvery(milliseconds: number): void {
    clearTimeout(this.#watchdog);
    const giveUp = () => this.#abandon(`no word from it for ${Math.round(milliseconds / 1000)} s`);
    this.#watchdog = setTimeout(giveUp, milliseconds).unref();
  }

  async request(method: string, params: unknown, { signal, onNotice }: CallOptions = {}): Promise<unknown> {
    if (signal?.aborted) throw interrupted();
    if (this.#socket.readyState !== WebSocket.OPEN) throw await this.ended;
    const id = String(++this.#lastId);
    const frame = Buffer.from(JSON.stringify({ type: 'req', id, method, params }));
    if (frame.length > LIMITS.frameBytes) {
      throw new CoppiceError('limit', `The ${method} request is over ${formatSize(LIMITS.frameBytes)}.`);
    }
    // The gateway answers a cancelled call too, once it has left the work whole.
    const cancel = () => {
      if (this.canCancel) this.request(CANCEL_METHOD, { id }).catch(() => {});
      else this.#pending.get(id)?.reject(interrupted());
    };
    signal?.addEventListener('abort', cancel);
    try {
      return await new Promise((resolve, reject) => {
        this.#pending.set(id, { resolve, reject, onNotice });
        this.#socket.send(frame, { binary: false });
      });
    } finally {
      this.#pending.delete(id);
      signal?.removeEventListener('abort', cancel);
    }
  }

  async close(): Promise<void> {
    this.#cause ??= 'this client has been closed';
    this.#socket.close(CLOSE.normal);
    await this.ended;
  }

  #receive(data: Buffer): void {
    this.#watchdog?.refresh();
    const frame = readFrame(data);
    if (!frame) {
      this.#abandon('it does not speak the gateway protocol');
    } else if (frame.type === 'res') {
      const pending = this.#pending.get(frame.id);
      if (frame.ok) pending?.resolve(frame.payload);
      else
        pending?.reject(fromWireError(frame.error ?? { code: '', message: 'The gateway gave no reason.' }));
    } else if (frame.event === NOTICE_EVENT) {
      const notice = noticeEvent.safeParse(frame.payload).data;
      if (notice) this.#pending.get(notice.id)?.onNotice?.({ kind: notice.kind, text: notice.text });
    } else {
      this.onEvent(frame.event, frame.payload);
    }
  }

  #abandon(cause: string): void {
    this.#cause ??= cause;
    this.#socket.terminate();
  }
}

const interrupted = () => new CoppiceError('interrupted', 'Interrupted.');

function readFrame(data: Buffer): z.infer<typeof serverFrame> | undefined {
  try {
    return serverFrame.safeParse(JSON.parse(data.toString())).data;
  } catch {
    return undefined;
  }
}
