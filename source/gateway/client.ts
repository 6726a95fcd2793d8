import manifest from '../../package.json' with { type: 'json' };
import type { CallOptions, Client, ClientEvent, Connection } from '../api/client.ts';
import type { MethodName, Params, Result } from '../api/methods.ts';
import { CoppiceError, hasCode, messageOf } from '../model/errors.ts';
import type { Broadcast } from '../model/events.ts';
import { allows } from '../model/scopes.ts';
import { isOlder } from '../model/versions.ts';
import type { Address } from './address.ts';
import { greet, type Offer, type Wishes } from './greeting.ts';
import { Link } from './link.ts';
import { callOpenClaw, changesWorktrees, OPENCLAW_EVENTS, type Send } from './openclaw.ts';
import { BROADCASTS } from './protocol.ts';

const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 2000;

export type GatewayClientOptions = Wishes & {
  /** After a drop, keeps trying to connect again until `close`. */
  reconnect?: boolean;
};

type Locate = () => Promise<Address>;

/** Connects to a Coppice or OpenClaw gateway. An address that is a function is asked at every attempt. */
export async function connectGateway(
  address: Address | Locate,
  options: GatewayClientOptions = {},
): Promise<Client> {
  const client = new GatewayClient(typeof address === 'function' ? address : async () => address, options);
  await client.open();
  return client;
}

class GatewayClient implements Client {
  /** Runs belong to the gateway. */
  readonly ownTurns = 0;
  readonly #locate: Locate;
  readonly #options: GatewayClientOptions;
  readonly #listeners = new Set<(event: ClientEvent) => void>();
  #url = '';
  #link: Link | undefined;
  /** Present only while connected. */
  #offer: Offer | undefined;
  #trouble = '';
  #retry: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(locate: Locate, options: GatewayClientOptions) {
    this.#locate = locate;
    this.#options = options;
  }

  get connection(): Connection {
    const warning = this.#offer && warningOf(this.#offer);
    return {
      mode: 'gateway',
      url: this.#url,
      connected: this.#offer !== undefined,
      ...(warning && { warning }),
    };
  }

  get restoresExactly(): boolean {
    return this.#offer?.isCoppice ?? false;
  }

  async call<Name extends MethodName>(name: Name, params: Params<Name>, options?: CallOptions) {
    if (!this.#link || !this.#offer) throw new CoppiceError('unavailable', this.#trouble);
    const { isCoppice } = this.#offer;
    const link = this.#link;
    const send: Send = (method, sent) =>
      link.request(method, sent, options).catch((error) => {
        throw explainedByAge(error, this.connection);
      });
    const result = await (isCoppice ? send(name, params) : callOpenClaw(send, name, params, options));
    if (!isCoppice && changesWorktrees(name))
      this.#emit({ event: 'worktrees.changed', payload: { ts: Date.now() } });
    return result as Result<Name>;
  }

  obstacle(name: MethodName): string | undefined {
    if (!this.#offer) return this.#trouble;
    const { methods, granted, needed } = this.#offer;
    const scope = needed[name];
    if (!scope || !methods.includes(name)) return `This gateway does not offer ${name}.`;
    return allows(granted, scope) ? undefined : `The token lacks the scope ${scope}.`;
  }

  subscribe(listener: (event: ClientEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#retry);
    this.#listeners.clear();
    await this.#link?.close();
  }

  async open(): Promise<void> {
    const address = await this.#locate();
    if (this.#closed) return;
    const link = new Link(address);
    this.#link = link;
    const offer = await greet(link, address, this.#options).catch(async (error) => {
      await link.close();
      throw error;
    });
    this.#url = address.url;
    this.#offer = offer;
    const known = offer.isCoppice ? BROADCASTS : OPENCLAW_EVENTS;
    link.onEvent = (event, payload) => known.includes(event) && this.#emit({ event, payload } as Broadcast);
    void link.ended.then((error) => {
      this.#offer = undefined;
      this.#retryAfter(FIRST_RETRY_MS, error);
      this.#announceConnection();
    });
  }

  #retryAfter(delay: number, cause: unknown): void {
    this.#trouble = messageOf(cause);
    if (this.#closed || !this.#options.reconnect) return;
    const longer = Math.min(2 * delay, LONGEST_RETRY_MS);
    const retry = () =>
      this.open().then(
        () => this.#announceConnection(),
        (error) => this.#retryAfter(longer, error),
      );
    this.#retry = setTimeout(retry, delay);
  }

  #announceConnection(): void {
    this.#emit({ event: 'connection', payload: this.connection });
  }

  #emit(event: ClientEvent): void {
    for (const listener of this.#listeners) listener(event);
  }
}

function warningOf({ isCoppice, version }: Offer): string | undefined {
  if (!isCoppice || version === undefined || !isOlder(version, manifest.version)) return undefined;
  return `The gateway runs Coppice ${version}, and this is ${manifest.version}. When its turns have ended, run "coppice gateway stop" and start it again.`;
}

function explainedByAge(error: unknown, { warning }: Connection): unknown {
  if (!warning || !(error instanceof CoppiceError) || !hasCode(error, 'unknown-method', 'invalid-params'))
    return error;
  return new CoppiceError('unavailable', `The gateway may be too old for this: ${error.message}`, warning);
}
