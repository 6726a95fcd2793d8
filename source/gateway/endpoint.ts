import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { type AddressInfo, isIPv6, type Socket } from 'node:net';
import { CoppiceError, hasCode, messageOf } from '../model/errors.ts';
import { isLoopback } from './address.ts';
import type { Limits } from './protocol.ts';

export type ListenOptions = { host: string; port: number; certificateFile?: string; keyFile?: string };
export type Endpoint = Awaited<ReturnType<typeof openEndpoint>>;

/** A gateway that listens everywhere is reached from this machine by loopback. */
const LOOPBACK_FOR: Record<string, string> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

/** Listens for HTTP, or HTTPS, of which only upgrades to a WebSocket are of use. */
export async function openEndpoint(options: ListenOptions, limits: Limits) {
  const { server, fingerprint } = createServer(options, limits);
  const sockets = new Set<Socket>();
  server.setTimeout(limits.handshakeMs);
  // Twice the limit on clients leaves room to tell the others why they are refused.
  server.maxConnections = 2 * limits.connections;
  server.on('connection', (socket: Socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));
  server.on('request', (_, response: http.ServerResponse) => {
    response
      .writeHead(426, { Connection: 'close' })
      .end('This is a Coppice gateway. Connect by WebSocket.\n');
  });
  await once(server.listen(options.port, options.host), 'listening').catch((error) => {
    throw new CoppiceError(
      hasCode(error, 'EADDRINUSE') ? 'taken' : 'system',
      `Cannot listen on ${options.host} port ${options.port}: ${messageOf(error)}`,
      'Choose another --host or --port; --port 0 picks a free one.',
    );
  });
  // A failed accept, as when descriptors run out, costs that one connection.
  server.on('error', () => {});
  const { address, port } = server.address() as AddressInfo;
  const host = LOOPBACK_FOR[address] ?? address;
  return {
    server,
    fingerprint,
    url: `${fingerprint ? 'wss' : 'ws'}://${isIPv6(host) ? `[${host}]` : host}:${port}`,
    destroySockets() {
      for (const socket of sockets) socket.destroy();
    },
  };
}

function createServer({ host, certificateFile, keyFile }: ListenOptions, { handshakeMs }: Limits) {
  const timeouts = {
    headersTimeout: handshakeMs,
    requestTimeout: handshakeMs,
    connectionsCheckingInterval: 5000,
  };
  const hint = 'Set both tls_cert and tls_key under [gateway] in config.toml.';
  if (certificateFile === undefined && keyFile === undefined) {
    if (isLoopback(host)) return { server: http.createServer(timeouts), fingerprint: undefined };
    throw new CoppiceError('refused', `${host} is not a loopback address, so the gateway needs TLS.`, hint);
  }
  if (certificateFile === undefined || keyFile === undefined) {
    throw new CoppiceError('invalid-config', 'TLS needs both a certificate and its key.', hint);
  }
  try {
    const [cert, key] = [fs.readFileSync(certificateFile), fs.readFileSync(keyFile)];
    const server: http.Server = https.createServer({ ...timeouts, cert, key, handshakeTimeout: handshakeMs });
    return { server, fingerprint: new X509Certificate(cert).fingerprint256 };
  } catch (error) {
    throw new CoppiceError(
      'invalid-config',
      `Cannot use ${certificateFile} and ${keyFile} for TLS: ${messageOf(error)}`,
    );
  }
}
