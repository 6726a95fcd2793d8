import type { Peer } from './dialogue.ts';

export type RpcMessage<Params> = {
  id?: number | string;
  method?: string;
  params?: Params;
  result?: unknown;
  error?: { code: number; message: string };
};

/** Codex refused one of our calls. */
export class Refusal extends Error {}

/** Our calls to `codex app-server`, whose JSON-RPC lacks the `jsonrpc` key. */
export class Calls {
  readonly #peer: Peer;
  readonly #awaited = new Map<unknown, (answer: RpcMessage<unknown>) => void>();
  #count = 0;

  constructor(peer: Peer) {
    this.#peer = peer;
  }

  call<Result>(method: string, params: object): Promise<Result> {
    const id = ++this.#count;
    this.#peer.send({ id, method, params });
    return new Promise((resolve, reject) => {
      this.#awaited.set(id, ({ result, error }) =>
        error ? reject(new Refusal(error.message)) : resolve(result as Result),
      );
    });
  }

  /** Returns false if no call was waiting for it. */
  receive(answer: RpcMessage<unknown>): boolean {
    this.#awaited.get(answer.id)?.(answer);
    return this.#awaited.delete(answer.id);
  }
}
