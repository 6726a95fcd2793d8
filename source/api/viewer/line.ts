import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '../../model/errors.ts';
import type { Colours, Output, Size } from '../../model/terminal/terminal.ts';
import type { Client } from '../client.ts';

export type Target = { id: string; terminal?: string };

const MAX_WRITE_BYTES = 256 * 1024;
const MAX_UNSENT_BYTES = 16 * 1024 * 1024;
const RECONNECT_MS = 5000;
const RETRY_MS = 100;

/** A viewer's calls: it sends input in order, and attaches again if the gateway is replaced. */
export class ViewerLine {
  readonly #client: Client;
  readonly #size: () => Size;
  #target: Target;
  #viewerId = '';
  #keys: Buffer = Buffer.alloc(0);
  #facts: { size?: Size; colours?: Colours } | undefined;
  #sending: Promise<void> | undefined;
  #isClosed = false;

  constructor(client: Client, target: Target, size: () => Size) {
    this.#client = client;
    this.#target = target;
    this.#size = size;
  }

  async attach() {
    const attached = await this.#client.call('terminals.attach', { ...this.#target, size: this.#size() });
    this.#viewerId = attached.viewerId;
    this.#target = { id: this.#target.id, terminal: attached.name };
    if (this.#isClosed) await this.close();
    return attached;
  }

  async read(): Promise<Output> {
    for (let deadline: number | undefined; ; await sleep(RETRY_MS)) {
      try {
        if (deadline !== undefined) await this.attach();
        return await this.#client.call('terminals.read', { viewerId: this.#viewerId });
      } catch (error) {
        deadline ??= performance.now() + RECONNECT_MS;
        if (this.#isClosed || !hasCode(error, 'unavailable', 'interrupted')) throw error;
        if (performance.now() > deadline) throw error;
      }
    }
  }

  type(bytes: Buffer): void {
    if (this.#keys.length < MAX_UNSENT_BYTES) this.#keys = Buffer.concat([this.#keys, bytes]);
    this.#sending ??= this.#send();
  }

  tell({ size, colours }: { size?: Size; colours?: Colours }): void {
    this.#facts = { size: size ?? this.#facts?.size, colours: { ...this.#facts?.colours, ...colours } };
    this.#sending ??= this.#send();
  }

  /** Sends what was typed before, then detaches. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#sending;
    await this.#client.call('terminals.detach', { viewerId: this.#viewerId }).catch(() => {});
  }

  async #send(): Promise<void> {
    do {
      const data = this.#keys.subarray(0, MAX_WRITE_BYTES).toString('base64');
      const params = { viewerId: this.#viewerId, data, ...this.#facts };
      this.#keys = this.#keys.subarray(MAX_WRITE_BYTES);
      this.#facts = undefined;
      // Keys that cannot be delivered now are dropped: later they might answer another question. A read tells why.
      await this.#client.call('terminals.write', params).catch(() => {});
    } while (this.#keys.length > 0 || this.#facts);
    this.#sending = undefined;
  }
}
