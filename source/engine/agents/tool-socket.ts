import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { CoppiceError, messageOf } from '../../model/errors.ts';
import { validate } from '../../model/validate.ts';
import { realPath } from '../../system/files.ts';
import type { Context } from '../core/context.ts';
import type { Tools } from './drivers/driver.ts';
import {
  CONFIG_VARIABLE,
  MAX_REQUEST_BYTES,
  type ToolAnswer,
  type ToolRequest,
  toolRequest,
  turnFiles,
} from './tool-calls.ts';

const TOO_LARGE = { error: 'The request is larger than 256 KiB.' };
const MAX_CONNECTIONS = 32;
const IDLE_MS = 10_000;

export type ToolHandler = (request: ToolRequest) => Promise<ToolAnswer>;

/** Lets one turn's agent, and nobody else, reach `handle` until `close`. */
export async function offerTools(context: Context, handle: ToolHandler): Promise<Tools & { close(): void }> {
  const tools = prepareTools(context);
  const sockets = new Set<Socket>();
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)));
    serve(socket, (request) => answerCall(tools.configFile, request, handle));
  });
  server.maxConnections = MAX_CONNECTIONS;
  const close = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
    fs.rmSync(dirname(tools.configFile), { recursive: true, force: true });
  };
  await once(server.listen(turnFiles(tools.configFile).socket), 'listening').catch((error) => {
    close();
    throw error;
  });
  server.on('error', () => {});
  return { ...tools, close };
}

/** Makes the folder that an agent's tools need, with all but its socket. */
export function prepareTools({ host }: Context): Tools {
  // Not TMPDIR: a socket's path must be short, and a sandbox hides only /tmp from other agents.
  const folder = fs.mkdtempSync('/tmp/coppice-turn-');
  const configFile = configFileIn(folder);
  const [command = '', ...words] = host.self.map((word) => (word.startsWith('/') ? realPath(word) : word));
  const launch = { command, args: [...words, 'mcp'], env: { [CONFIG_VARIABLE]: configFile } };
  try {
    fs.writeFileSync(turnFiles(configFile).credential, randomBytes(32).toString('hex'), { mode: 0o600 });
    fs.writeFileSync(configFile, JSON.stringify({ mcpServers: { coppice: launch } }), { mode: 0o600 });
  } catch (error) {
    fs.rmSync(folder, { recursive: true, force: true });
    throw error;
  }
  return { name: 'coppice', ...launch, configFile };
}

export const configFileIn = (folder: string) => join(folder, 'mcp.json');

export async function answerCall(
  configFile: string,
  request: string,
  handle: ToolHandler,
): Promise<ToolAnswer> {
  if (request.length > MAX_REQUEST_BYTES) return TOO_LARGE;
  try {
    return await handle(
      authenticate(fs.readFileSync(turnFiles(configFile).credential, 'utf8'), JSON.parse(request)),
    );
  } catch (error) {
    return { error: messageOf(error) };
  }
}

function serve(socket: Socket, handle: (request: string) => Promise<ToolAnswer>): void {
  const chunks: Buffer[] = [];
  const reply = (answer: ToolAnswer) => socket.writable && socket.end(JSON.stringify(answer));
  socket.on('error', () => {}).setTimeout(IDLE_MS, () => socket.destroy());
  socket.on('data', (chunk: Buffer) => {
    if (socket.bytesRead <= MAX_REQUEST_BYTES) return void chunks.push(chunk);
    reply(TOO_LARGE);
    socket.destroySoon();
  });
  socket.on('end', async () => {
    if (socket.writable) reply(await handle(Buffer.concat(chunks).toString()));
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
