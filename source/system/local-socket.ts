import { once } from 'node:events';
import fs from 'node:fs';
import { connect, type Server, type Socket } from 'node:net';
import { basename, dirname, join } from 'node:path';
import type { Readable } from 'node:stream';

/** macOS has room for 104 bytes, and Node cuts a longer path without a word. */
const MAX_PATH_BYTES = 100;

/** For its owner alone. */
export async function listenAt(server: Server, path: string): Promise<void> {
  fs.rmSync(path, { force: true });
  await withShortPath(path, (short) => once(server.listen(short), 'listening'));
  fs.chmodSync(path, 0o600);
}

export function connectTo(path: string): Promise<Socket> {
  return withShortPath(path, async (short) => {
    const socket = connect(short);
    await once(socket, 'connect');
    return socket;
  });
}

/** Calls `take` with each line of JSON. Anything else destroys the stream. */
export function readJsonLines<Message>(stream: Readable, take: (message: Message) => void): void {
  let begun = '';
  stream.setEncoding('utf8').on('data', (text: string) => {
    const lines = text.split('\n');
    lines[0] = begun + lines[0];
    begun = lines.pop() ?? '';
    try {
      for (const line of lines) take(JSON.parse(line));
    } catch {
      stream.destroy();
    }
  });
}

export const jsonLine = (message: object): string => `${JSON.stringify(message)}\n`;

async function withShortPath<Result>(path: string, use: (path: string) => Promise<Result>): Promise<Result> {
  if (Buffer.byteLength(path) <= MAX_PATH_BYTES) return use(path);
  const detour = fs.mkdtempSync('/tmp/coppice-socket-');
  try {
    fs.symlinkSync(dirname(path), join(detour, 'to'));
    return await use(join(detour, 'to', basename(path)));
  } finally {
    fs.rmSync(join(detour, 'to'), { force: true });
    fs.rmdirSync(detour);
  }
}
