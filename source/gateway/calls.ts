import { setMaxListeners } from 'node:events';
import * as z from 'zod/mini';
import type { Caller } from '../api/method.ts';
import { SERVED_METHODS } from '../api/methods.ts';
import { CoppiceError } from '../model/errors.ts';
import { formatSize } from '../model/text.ts';
import { validate } from '../model/validate.ts';
import type { Grant } from './handshake.ts';
import { readIntroduction } from './introduction.ts';
import { answerCall } from './openclaw-callers.ts';
import type { Outbox } from './outbox.ts';
import { CANCEL_METHOD, INTRODUCE_METHOD, SCOPES_METHOD } from './protocol.ts';
import type { Request } from './request.ts';
import type { Served } from './served.ts';
import { toWireError } from './wire-error.ts';

const CONGESTED_RETRY_MS = 20;
const cancelParams = z.strictObject({ id: z.string() });
const SCOPE_OF_METHOD = Object.fromEntries(
  Object.entries(SERVED_METHODS).map(([name, { scope }]) => [name, scope]),
);

type Call = Request & { bytes: number; cancel: AbortController };

const isWork = ({ method }: Call) => !SERVED_METHODS[method]?.onlyWatches;

/** One connection's unanswered requests. One starts per turn of the event loop, so clients take turns. */
export class Calls {
  readonly #served: Served;
  readonly #grant: Grant;
  readonly #outbox: Outbox;
  readonly #gone = new AbortController();
  readonly #unanswered = new Map<string, Call>();
  readonly #waiting: Call[] = [];
  #introduced: Pick<Caller, 'env' | 'asking' | 'trustPrompt'> = {};
  #lastActiveAt = performance.now();
  #bytes = 0;
  #scheduled = false;
  #refusal: CoppiceError | undefined;

  constructor(served: Served, grant: Grant, outbox: Outbox) {
    this.#served = served;
    this.#grant = grant;
    this.#outbox = outbox;
    setMaxListeners(0, this.#gone.signal);
  }

  get env(): Caller['env'] {
    return this.#introduced.env;
  }

  /** For how long there has been no call to answer, but those that only watch. */
  get quietMs(): number {
    return [...this.#unanswered.values()].some(isWork) ? 0 : performance.now() - this.#lastActiveAt;
  }

  /** Throws if the request cannot be taken on. */
  accept(request: Request, bytes: number): void {
    const { id, method, params } = request;
    if (method === SCOPES_METHOD) {
      this.#expectRoom(id, bytes);
      this.#outbox.answer(id, { scopes: SCOPE_OF_METHOD });
    } else if (method === INTRODUCE_METHOD) {
      this.#expectRoom(id, bytes);
      this.#introduced = readIntroduction(params, this.#grant.scopes, this.#served);
      this.#outbox.answer(id, { ok: true });
    } else if (method === CANCEL_METHOD) {
      const target = validate(cancelParams, params, 'invalid-params', `Invalid ${method} parameters`);
      this.#unanswered.get(target.id)?.cancel.abort();
      this.#outbox.answer(id, { cancelled: this.#unanswered.has(target.id) });
    } else {
      this.#expectRoom(id, bytes);
      const call = { ...request, bytes, cancel: new AbortController() };
      this.#unanswered.set(id, call);
      this.#bytes += bytes;
      this.#waiting.push(call);
      this.#schedule();
    }
  }

  /** Refuses the calls that have not begun, and all later ones. */
  refuseFurther(reason: CoppiceError): void {
    this.#refusal = reason;
    for (const call of this.#waiting.splice(0)) {
      this.#forget(call);
      this.#outbox.refuse(call.id, toWireError(reason));
    }
  }

  /** The calls go on: their work belongs to the gateway. */
  noteDisconnect(): void {
    this.#gone.abort();
  }

  #expectRoom(id: string, bytes: number): void {
    const { unansweredCalls, unansweredBytes } = this.#served.limits;
    if (this.#refusal) throw this.#refusal;
    if (this.#unanswered.has(id)) {
      throw new CoppiceError(
        'invalid-params',
        `The id "${id}" belongs to a request that is still unanswered.`,
      );
    }
    if (this.#unanswered.size < unansweredCalls && this.#bytes + bytes <= unansweredBytes) return;
    throw new CoppiceError(
      'limit',
      `Too many requests: a connection may have ${unansweredCalls} unanswered, of ${formatSize(unansweredBytes)} in all.`,
      'Wait for answers before sending more.',
    );
  }

  #schedule(): void {
    if (this.#scheduled || this.#waiting.length === 0) return;
    this.#scheduled = true;
    const startNext = () => {
      this.#scheduled = false;
      const call = this.#outbox.isCongested ? undefined : this.#waiting.shift();
      if (call) void this.#run(call);
      this.#schedule();
    };
    if (this.#outbox.isCongested) setTimeout(startNext, CONGESTED_RETRY_MS);
    else setImmediate(startNext);
  }

  async #run(call: Call): Promise<void> {
    const { id, method, params, cancel } = call;
    const caller: Caller = {
      ...this.#introduced,
      scopes: this.#grant.scopes,
      signal: cancel.signal,
      gone: this.#gone.signal,
      onNotice: this.#grant.notices ? (notice) => this.#outbox.notify(id, notice) : undefined,
    };
    const invoke = (name: string, sent: unknown) => this.#served.service.invoke(name, sent, caller);
    try {
      this.#outbox.answer(id, await answerCall(invoke, method, params));
    } catch (error) {
      this.#outbox.refuse(id, toWireError(error));
    } finally {
      this.#forget(call);
    }
  }

  #forget(call: Call): void {
    this.#unanswered.delete(call.id);
    this.#bytes -= call.bytes;
    if (isWork(call)) this.#lastActiveAt = performance.now();
  }
}
