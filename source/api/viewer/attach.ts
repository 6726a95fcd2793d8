import type { EventEmitter } from 'node:events';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../model/errors.ts';
import type { TerminalEnding } from '../../model/terminal/terminal.ts';
import type { Client } from '../client.ts';
import { Display, type Stdout } from './display.ts';
import { COLOUR_QUERIES, Keyboard } from './keyboard.ts';
import { type Target, ViewerLine } from './line.ts';

type Stdin = Readable & { isRaw?: boolean; setRawMode?(isRaw: boolean): unknown };

export type Seat = {
  stdin: Stdin;
  stdout: Stdout;
  /** Detaches. */
  signal?: AbortSignal;
  /** In place of the one that is configured where the terminal runs. */
  detachKey?: string;
};

export type Parting = { name: string } & (
  | { reason: 'detached' }
  | { reason: 'ended'; ending: TerminalEnding }
  | { reason: 'lost'; message: string }
);

/** How long the person's terminal has to name its colours, and the gateway to take the last keys. */
const ANSWER_MS = 150;

/** Gives a person's terminal to an open one of ours, until they detach or it ends. It is left as it was found. */
export async function attachTerminal(client: Client, target: Target, seat: Seat): Promise<Parting> {
  const { stdin, stdout, signal } = seat;
  const display = new Display(stdout);
  const line = new ViewerLine(client, target, () => display.size);
  const { name, detachKey } = await line.attach();
  const left = deferred<Parting>();
  const answered = deferred<void>();
  let hasLeft = false;
  const leave = (parting: Parting) => {
    hasLeft = true;
    left.resolve(parting);
  };
  const detach = () => leave({ name, reason: 'detached' });
  const keyboard = new Keyboard(seat.detachKey ?? detachKey, {
    keys: (bytes) => hasLeft || line.type(display.keys.translate(bytes)),
    colours(colours) {
      line.tell({ colours });
      if (colours[11]) answered.resolve();
    },
    detach,
  });
  const listeners: [EventEmitter, string, (chunk: Buffer | string) => void][] = [
    // A UI has set an encoding, which cannot be taken back.
    [stdin, 'data', (chunk) => keyboard.take(Buffer.from(chunk))],
    [stdin, 'end', detach],
    [stdin, 'error', detach],
    [stdout, 'error', detach],
    [stdout, 'resize', () => line.tell({ size: display.size })],
    [process, 'exit', () => display.close()],
  ];
  const relay = async () => {
    while (!hasLeft) {
      const output = await line.read();
      if (!hasLeft) await display.show(output);
      if (output.ending) leave({ name, reason: 'ended', ending: output.ending });
    }
  };

  const wasRaw = stdin.isRaw ?? false;
  for (const [emitter, event, listener] of listeners) emitter.on(event, listener);
  signal?.addEventListener('abort', detach);
  try {
    if (signal?.aborted) detach();
    stdin.setRawMode?.(true);
    stdin.resume();
    stdout.write(COLOUR_QUERIES);
    void sleep(ANSWER_MS).then(answered.resolve);
    relay().catch((error) => leave({ name, reason: 'lost', message: messageOf(error) }));
    return await left.promise;
  } finally {
    display.close();
    // An answer that came after we had left would be typed at the person's prompt.
    await Promise.all([answered.promise, Promise.race([line.close(), sleep(ANSWER_MS, 0, { ref: false })])]);
    stdin.setRawMode?.(wasRaw);
    stdin.pause();
    signal?.removeEventListener('abort', detach);
    for (const [emitter, event, listener] of listeners) emitter.off(event, listener);
  }
}

function deferred<Value>() {
  let resolve: (value: Value) => void = () => {};
  const promise = new Promise<Value>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}
