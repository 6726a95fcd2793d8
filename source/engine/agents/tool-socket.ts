import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { CoppiceError, messageOf } from '../../model/errors.ts';
import { validate } from '../../model/validate.ts';
import { realPath } from '../../system/files.ts';
import type { Context } from '../core/context.ts';
import type { Tools } from './drivers/driver.ts';
import { CONFIG_VARIABLE, type ToolAnswer, type ToolRequest, toolRequest, turnFiles } from './tool-calls.ts';

const MAX_REQUEST_BYTES = 256 * 1024;
const MAX_CONNECTIONS = 32;
const IDLE_MS = 10_000;

export type ToolHandler = (request: ToolRequest) => Promise<ToolAnswer>;

/** Lets one turn's agent, and nobody else, reach `handle` until `close`. */
export async function offerTools(context: Context, handle: ToolHandler): Promise<Tools & { close(): void }> {
  // Not TMPDIR: a socket's path must be short, and a sandbox hides only /tmp from other agents.
  const folder = fs.mkdtempSync('/tmp/coppice-turn-');
  const configFile = join(folder, 'mcp.json');
  const files = turnFiles(configFile);
  const credential = randomBytes(32).toString('hex');
  const [command = '', ...words] = context.host.self.map((word) =>
    word.startsWith('/') ? realPath(word) : word,
  );
  const launch = { command, args: [...words, 'mcp'], env: { [CONFIG_VARIABLE]: configFile } };
  const sockets = new Set<Socket>();
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)));
    serve(socket, (request) => handle(authenticate(credential, request)));
  });
  server.maxConnections = MAX_CONNECTIONS;
  const close = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
    fs.rmSync(folder, { recursive: true, force: true });
  };
  try {
    fs.writeFileSync(files.credential, credential, { mode: 0o600 });
    fs.writeFileSync(configFile, JSON.stringify({ mcpServers: { coppice: launch } }), { mode: 0o600 });
    await once(server.listen(files.socket), 'listening');
  } catch (error) {
    close();
    throw error;
  }
  server.on('error', () => {});
  return { name: 'coppice', ...launch, configFile, close };
}

function serve(socket: Socket, handle: (request: unknown) => Promise<ToolAnswer>): void {
  const chunks: Buffer[] = [];
  const reply = (answer: ToolAnswer) => socket.writable && socket.end(JSON.stringify(answer));
  socket.on('error', () => {}).setTimeout(IDLE_MS, () => socket.destroy());
  socket.on('data', (chunk: Buffer) => {
    if (socket.bytesRead <= MAX_REQUEST_BYTES) return void chunks.push(chunk);
    reply({ error: 'The request is larger than 256 KiB.' });
    socket.destroySoon();
  });
  socket.on('end', async () => {
    try {
      if (socket.writable) reply(await handle(JSON.parse(Buffer.concat(chunks).toString())));
    } catch (error) {
      reply({ error: messageOf(error) });
    }
  });
}

function authenticate(credential: string, request: unknown): ToolRequest {
  const offered = Buffer.from(
    z.safeParse(z.object({ credential: z.string() }), request).data?.credential ?? '',
  );
  if (offered.length !== credential.length || !timingSafeEqual(offered, Buffer.from(credential)))
    throw new CoppiceError('forbidden', "That is not this turn's credential.");
  return validate(toolRequest, request, 'invalid-params', 'Invalid tool call');
}
