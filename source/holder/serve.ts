// biome-ignore-all lint/suspicious/noControlCharactersInRegex: it tells keys from reports
import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { CoppiceError, describeError } from '../model/errors.ts';
import { HOLDER_PROTOCOL, type HolderCalls, type HolderRequest } from '../model/terminal/protocol.ts';
import { jsonLine, listenAt, readJsonLines } from '../system/local-socket.ts';
import type { KnownColours } from './colours.ts';
import type { Emulator } from './emulator.ts';
import type { Program } from './program.ts';
import { readScreen } from './screen.ts';
import type { Tracker } from './tracker.ts';
import type { Viewer } from './viewer.ts';
import type { Viewers } from './viewers.ts';

type Held = {
  program: Program;
  emulator: Emulator;
  viewers: Viewers;
  colours: KnownColours;
  tracker?: Tracker;
};
type Handlers = { [Call in keyof HolderCalls]: (params: Parameters<HolderCalls[Call]>[0]) => unknown };

const MAX_CONNECTIONS = 128;
/** How long a viewer has to read the last output. */
const FAREWELL_MS = 2000;
/** Lets a program finish its frame, and keeps the preview of a flood cheap. */
const SETTLE_MS = 40;
/** A change of focus or a passing mouse is not typing. */
const ONLY_REPORTS = /^(?:\x1b\[(?:[IO]|<35;\d+;\d+M))+$/;

export async function serve(path: string, held: Held) {
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)).on('error', () => {}));
    const handlers = handlersFor(socket, held);
    readJsonLines<HolderRequest>(socket, async (request) => {
      const outcome = await answer(handlers, request).then(
        (result) => ({ result }),
        (error) => ({ error: describeError(error) }),
      );
      socket.write(jsonLine({ id: request?.id, ...outcome }));
    });
  });
  server.maxConnections = MAX_CONNECTIONS;
  await listenAt(server, path);
  server.on('error', () => {});
  // It is never closed: that would delete the path, which may by then be the next holder's.
  const closed = () => Promise.allSettled([...sockets].map((socket) => once(socket, 'close')));
  return { untilUnused: () => Promise.race([closed(), sleep(FAREWELL_MS)]) };
}

async function answer(handlers: Handlers, { protocol, call, params }: HolderRequest): Promise<unknown> {
  if (protocol === HOLDER_PROTOCOL && Object.hasOwn(handlers, call)) return handlers[call](params as never);
  throw new CoppiceError(
    'unavailable',
    'This terminal was opened by another release of Coppice, which this one cannot talk to.',
    '"coppice gateway stop" ends every terminal, and "coppice attach" then resumes an agent.',
  );
}

function handlersFor(socket: Socket, { program, emulator, viewers, colours, tracker }: Held): Handlers {
  let viewer: Viewer | undefined;
  const attached = () => {
    if (!viewer) throw new CoppiceError('refused', 'Attach first.');
    return viewer;
  };
  const send = (input: string | Buffer) => {
    if (tracker?.input(Buffer.from(input))) return;
    if (!program.write(input)) throw new CoppiceError('limit', 'The program is not reading what is typed.');
  };
  socket.on('close', () => viewer && viewers.remove(viewer));
  return {
    async screen(parts) {
      if (parts.since !== undefined) await emulator.changes.after(parts.since).then(() => sleep(SETTLE_MS));
      return readScreen(emulator, parts);
    },
    tracker: (message) => tracker?.request(message),
    type({ text, paste }) {
      // An escape in the text could end the paste, and have the rest taken as keys.
      const pasted = () => text.replaceAll('\x1b', '');
      send(!paste ? text : emulator.isPasteBracketed ? `\x1b[200~${pasted()}\x1b[201~` : pasted());
    },
    attach(size) {
      viewer ??= viewers.add(size);
    },
    read: () => attached().read(),
    write(input) {
      if (input.colours) colours.learn(input.colours);
      if (input.size) viewers.resize(attached(), input.size);
      if (!input.data) return;
      const bytes = Buffer.from(input.data, 'base64');
      const text = bytes.toString();
      if (!ONLY_REPORTS.test(text)) viewers.lead(attached());
      send(bytes);
    },
  };
}
