import type { AnyMessage, Stream } from '@agentclientprotocol/sdk';
import { isShown } from './acp-updates.ts';
import type { Peer } from './dialogue.ts';

/** An agent's messages as the SDK's stream. Unlike the SDK's own, it reads no faster than they are handled. */
export function wireTo({ send, stdout, gone }: Peer): Stream & { receive(message: AnyMessage): boolean } {
  const awaited = new Set<unknown>();
  let queue: ReadableStreamDefaultController<AnyMessage> | undefined;
  const writable = new WritableStream<AnyMessage>({
    write(message) {
      if ('method' in message && 'id' in message) awaited.add(message.id);
      send(message);
    },
  });
  const readable = new ReadableStream<AnyMessage>({
    start(controller) {
      queue = controller;
      void gone.then(() => queue?.close());
    },
    pull: () => void stdout.resume(),
    cancel() {
      queue = undefined;
      stdout.resume();
    },
  });
  const receive = (message: AnyMessage) => {
    if (message.jsonrpc !== '2.0' || !('method' in message || awaited.delete(message.id))) return false;
    // The SDK complains on our own stderr about an update of a kind that it does not know.
    const isSkipped = 'method' in message && message.method === 'session/update' && !isShown(message.params);
    if (!queue || isSkipped) return true;
    queue.enqueue(message);
    if ((queue.desiredSize ?? 0) <= 0) stdout.pause();
    return true;
  };
  return { writable, readable, receive };
}
