import { type IncomingMessage, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocketServer } from 'ws';
import type { Broadcast } from '../model/events.ts';
import { eventFrame } from './outbox.ts';
import { Peer } from './peer.ts';
import { CLOSE } from './protocol.ts';
import type { Served } from './served.ts';

/** A revoked token's next request is refused at once; this is how long its idle connection lasts. */
const REVOCATION_MS = 500;
/** How long a dropped client has to read why. */
const FAREWELL_MS = 2000;
const STOPPING = 'the gateway is stopping';

/** All of a gateway's connections: who may join, and who hears what. */
export class Connections {
  readonly #served: Served;
  readonly #upgrader: WebSocketServer;
  readonly #peers = new Set<Peer>();
  readonly #timers: NodeJS.Timeout[];
  #stopping = false;

  constructor(served: Served) {
    const { service, limits } = served;
    this.#served = served;
    const options = { maxPayload: limits.handshakeFrameBytes, closeTimeout: FAREWELL_MS };
    this.#upgrader = new WebSocketServer({ ...options, noServer: true, clientTracking: false });
    this.#timers = [
      setInterval(() => this.#tick(), limits.tickMs),
      setInterval(() => this.#dropRevoked(), REVOCATION_MS),
    ];
    service.subscribe((broadcast) => this.#broadcast(broadcast));
  }

  get isEmpty(): boolean {
    return this.#peers.size === 0;
  }

  /** When the last client left, by `performance.now()`. */
  lastLeftAt = 0;

  dropQuiet(reason: string): void {
    for (const peer of this.#peers) peer.dropIfQuiet(reason);
  }

  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    const { origin, 'sec-websocket-origin': olderOrigin } = request.headers;
    if ((origin ?? olderOrigin) !== undefined) {
      refuseUpgrade(stream, 403, 'Origin not allowed: browsers may not connect to this gateway.');
    } else if (this.#stopping || this.#isFull()) {
      refuseUpgrade(stream, 503, `Try again later: ${this.#stopping ? STOPPING : 'too many connections'}.`);
    } else {
      this.#upgrader.handleUpgrade(request, stream, head, (socket) => {
        const peer = new Peer(socket, stream, this.#served);
        this.#peers.add(peer);
        void peer.closed.then(() => {
          this.#peers.delete(peer);
          this.lastLeftAt = performance.now();
        });
      });
    }
  }

  /** Takes no further call, waits for `finishCalls`, and then closes every connection. */
  async close(finishCalls: () => Promise<void>): Promise<void> {
    this.#stopping = true;
    for (const timer of this.#timers) clearInterval(timer);
    for (const peer of this.#peers) peer.prepareToStop(STOPPING);
    await finishCalls();
    // The last answers are still on their way to the outboxes.
    await new Promise(setImmediate);
    for (const peer of this.#peers) peer.drop(CLOSE.goingAway, STOPPING);
    await Promise.all([...this.#peers].map((peer) => peer.closed));
  }

  #isFull(): boolean {
    const strangers = [...this.#peers].filter((peer) => peer.isStranger);
    return (
      this.#peers.size >= this.#served.limits.connections || strangers.length >= this.#served.limits.strangers
    );
  }

  #broadcast({ event, payload }: Broadcast): void {
    let frame: Buffer | undefined;
    for (const peer of this.#peers) {
      if (!peer.hears(event)) continue;
      frame ??= eventFrame(event, payload);
      peer.tell(frame);
    }
  }

  #tick(): void {
    const frame = eventFrame('tick', { ts: Date.now() });
    for (const peer of this.#peers) peer.tick(frame);
  }

  #dropRevoked(): void {
    for (const peer of this.#peers) peer.dropIfRevoked();
  }
}

function refuseUpgrade(stream: Duplex, status: number, reason: string): void {
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Length: ${reason.length}`;
  stream.on('error', () => {}).end(`${head}\r\n\r\n${reason}`, () => stream.destroy());
}
