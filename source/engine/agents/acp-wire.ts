import type { AnyMessage, Stream } from '@agentclientprotocol/sdk';
import type { Supervised } from '../../system/supervise.ts';
import { isShown } from './acp-updates.ts';
import { readLines } from './lines.ts';

const MAX_UNREAD_BYTES = 32 * 1024 * 1024;

/**
 * An agent's stdin and stdout as a stream of messages. Unlike the SDK's own, it reads no faster than the
 * messages are handled, and what is not the protocol goes to `onText`.
 */
export function wireTo(running: Supervised, onText: (line: string) => void): Stream {
  const { stdin, stdout } = running;
  const awaited = new Set<unknown>();
  const writable = new WritableStream<AnyMessage>({
    write(message) {
      if (stdin.writableLength > MAX_UNREAD_BYTES) throw new Error('it has stopped reading its input');
      if ('method' in message && 'id' in message) awaited.add(message.id);
      stdin.write(`${JSON.stringify(message)}\n`);
    },
  });
  const messages = new TransformStream<string, AnyMessage>({
    transform(line, controller) {
      const message = parseMessage(line);
      if (!message || !('method' in message || awaited.delete(message.id))) return onText(line);
      // The SDK complains on our own stderr about an update of a kind that it does not know.
      const skipped = 'method' in message && message.method === 'session/update' && !isShown(message.params);
      if (!skipped) controller.enqueue(message);
    },
  });
  let open = true;
  const lines = new ReadableStream<string>({
    start(controller) {
      const flush = readLines(stdout, (line) => {
        if (!open) return;
        controller.enqueue(line);
        if ((controller.desiredSize ?? 0) <= 0) stdout.pause();
      });
      void running.ended.then(() => {
        flush();
        if (open) controller.close();
      });
    },
    pull: () => void stdout.resume(),
    cancel() {
      open = false;
      stdout.resume();
    },
  });
  return { writable, readable: lines.pipeThrough(messages) };
}

function parseMessage(line: string): AnyMessage | undefined {
  try {
    const message = JSON.parse(line);
    return message.jsonrpc === '2.0' ? message : undefined;
  } catch {
    return undefined;
  }
}
