import { randomUUID } from 'node:crypto';
import type { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import { CoppiceError } from '../model/errors.ts';
import type { Broadcast } from '../model/events.ts';
import { allows } from '../model/scopes.ts';
import { Calls } from './calls.ts';
import { authenticate, type Grant, helloOk, type Refusal } from './handshake.ts';
import { eventFrame, Outbox } from './outbox.ts';
import { CLOSE } from './protocol.ts';
import { guessId, type Request, readRequest } from './request.ts';
import type { Served } from './served.ts';
import { toWireError } from './wire-error.ts';

const MISSED_PINGS = 2;
/** A command makes its few calls one upon another. */
const BETWEEN_CALLS_MS = 2000;

/** One client's connection, as the gateway sees it. */
export class Peer {
  readonly closed: Promise<void>;
  readonly #socket: WebSocket;
  readonly #outbox: Outbox;
  readonly #served: Served;
  readonly #handshakeTimer: NodeJS.Timeout;
  #authenticated: { grant: Grant; calls: Calls; detachUi?(): void } | undefined;
  #dropped = false;
  #refusals = 0;
  #unansweredPings = 0;

  constructor(socket: WebSocket, stream: Duplex, served: Served) {
    const { limits } = served;
    this.#socket = socket;
    this.#served = served;
    this.#outbox = new Outbox(socket, stream, limits, () => this.drop(CLOSE.policy, 'slow consumer'));
    this.#handshakeTimer = setTimeout(() => this.drop(CLOSE.policy, 'handshake timeout'), limits.handshakeMs);
    this.closed = new Promise((resolve) => socket.on('close', () => resolve(this.#leave())));
    // ws has already closed the connection, with the code that says why.
    socket.on('error', () => {});
    socket.on('message', (frame: Buffer) => this.#receive(frame));
    socket.on('pong', () => {
      this.#unansweredPings = 0;
    });
    this.#outbox.tell(eventFrame('connect.challenge', { nonce: randomUUID(), ts: Date.now() }));
    this.#outbox.flush();
  }

  get isStranger(): boolean {
    return !this.#authenticated;
  }

  hears(event: Broadcast['event']): boolean {
    const grant = this.#authenticated?.grant;
    return (
      !!grant && allows(grant.scopes, 'operator.read') && (event !== 'task.suggestion' || grant.suggestions)
    );
  }

  tell(frame: Buffer): void {
    this.#outbox.tell(frame);
  }

  tick(frame: Buffer): void {
    if (this.isStranger || !this.#outbox.isOpen) return;
    this.#refusals = 0;
    if (this.#unansweredPings++ < MISSED_PINGS) {
      this.#outbox.tell(frame);
      this.#socket.ping();
    } else {
      this.drop(CLOSE.policy, 'silent: no answer to pings');
    }
  }

  dropIfRevoked(): void {
    const token = this.#authenticated?.grant.token;
    if (token && this.#served.keyring.isRevoked(token))
      this.drop(CLOSE.policy, 'unauthorized: the token has been revoked');
  }

  /** Sends the client on to the next gateway, at a moment when that costs it no call. A UI connects again. */
  dropIfQuiet(reason: string): void {
    const { calls, detachUi } = this.#authenticated ?? {};
    if (calls && calls.quietMs > (detachUi ? 0 : BETWEEN_CALLS_MS)) this.drop(CLOSE.goingAway, reason);
  }

  /** Calls that have begun are still answered. */
  prepareToStop(reason: string): void {
    if (!this.#authenticated) {
      this.drop(CLOSE.goingAway, reason);
      return;
    }
    this.#outbox.tell(eventFrame('shutdown', { reason }));
    this.#authenticated.calls.refuseFurther(new CoppiceError('unavailable', `Not run: ${reason}.`));
  }

  drop(code: number, reason: string): void {
    if (this.#dropped) return;
    this.#dropped = true;
    this.#socket.close(code, reason);
    this.#outbox.flush();
    this.#authenticated?.calls.refuseFurther(new CoppiceError('unavailable', reason));
    // Not at once: this may be the middle of a broadcast from the engine.
    queueMicrotask(() => this.#leave());
  }

  #receive(frame: Buffer): void {
    this.dropIfRevoked();
    if (this.#dropped) return;
    let request: Request | undefined;
    try {
      request = readRequest(frame, this.#served.limits);
      if (this.#authenticated) this.#authenticated.calls.accept(request, frame.length);
      else this.#greet(request);
    } catch (thrown) {
      const id = request?.id ?? guessId(frame);
      const error = toWireError(thrown);
      if (this.isStranger) this.#turnAway(id, { error, closeCode: CLOSE.policy });
      else this.#outbox.refuse(id, error);
      this.#countRefusal();
    }
  }

  #greet(request: Request): void {
    const grant = authenticate(request, this.#served.keyring);
    if ('error' in grant) {
      this.#turnAway(request.id, grant);
      return;
    }
    clearTimeout(this.#handshakeTimer);
    raiseFrameLimit(this.#socket, this.#served.limits.frameBytes);
    const isUi = grant.suggestions && allows(grant.scopes, 'operator.admin');
    const calls = new Calls(this.#served, grant, this.#outbox);
    this.#authenticated = {
      grant,
      calls,
      detachUi: isUi ? this.#served.service.attachUi(() => calls.env) : undefined,
    };
    this.#outbox.answer(request.id, helloOk(grant, this.#served.limits));
  }

  #turnAway(id: string, { error, closeCode }: Refusal): void {
    this.#outbox.refuse(id, error);
    // A close frame has room for 123 bytes.
    this.drop(closeCode, error.message.replace(/[^ -~]/g, '?').slice(0, 120));
  }

  #countRefusal(): void {
    if (++this.#refusals > this.#served.limits.refusalsPerTick)
      this.drop(CLOSE.policy, 'flood: too many requests');
  }

  #leave(): void {
    clearTimeout(this.#handshakeTimer);
    this.#authenticated?.detachUi?.();
    this.#authenticated?.calls.noteDisconnect();
  }
}

/** ws has no public way to change a connection's limit, which it enforces before it buffers a frame. */
function raiseFrameLimit(socket: WebSocket, bytes: number): void {
  (socket as WebSocket & { _receiver: { _maxPayload: number } })._receiver._maxPayload = bytes;
}
