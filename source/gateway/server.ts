import { resolve } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { Service } from '../api/service.ts';
import type { Host } from '../engine/core/context.ts';
import { loadConfig } from '../store/config.ts';
import { claimGateway, expectNoGateway, withStartLock } from '../store/gateway-file.ts';
import { expandHome } from '../system/files.ts';
import { Connections } from './connections.ts';
import { retireAutomatic } from './daemon.ts';
import { type ListenOptions, openEndpoint } from './endpoint.ts';
import { Keyring } from './keyring.ts';
import { drain, untilUnneeded } from './lifetime.ts';
import { LIMITS, type Limits } from './protocol.ts';

export type GatewayOptions = { host?: string; port?: number; limits?: Partial<Limits>; automatic?: boolean };

export type Gateway = {
  url: string;
  /** Stops every turn, with its work kept. */
  close(): Promise<void>;
  /** Makes way for another gateway at once, and closes when its work here is done. */
  retire(): void;
  closed: Promise<void>;
};

/** Serves the method table of the host's state folder. One started by hand takes over from an automatic one. */
export async function startGateway(host: Host, options: GatewayOptions = {}): Promise<Gateway> {
  const { automatic = false } = options;
  const limits = { ...LIMITS, ...options.limits };
  const service = new Service(host, { longLived: true });
  const { layout } = service;
  const listenOptions = automatic ? { host: '127.0.0.1', port: 0 } : await configured(service, host, options);
  await expectNoGateway(layout, { exceptAutomatic: !automatic });
  // Listening comes first, so that a port in use costs the automatic gateway nothing.
  const endpoint = await openEndpoint(listenOptions, limits);
  const { url, fingerprint, server } = endpoint;
  const closing = new AbortController();
  let claim: Awaited<ReturnType<typeof claimGateway>> | undefined;
  let connections: Connections | undefined;
  const closed = new Promise((begin) => closing.signal.addEventListener('abort', begin)).then(async () => {
    try {
      claim?.withdraw();
      server.close();
      await connections?.close(() => service.close());
    } finally {
      endpoint.destroySockets();
      claim?.release();
    }
  });
  const close = () => {
    closing.abort();
    return closed;
  };

  const open = async () => {
    if (!automatic) await retireAutomatic(layout);
    const mine = await claimGateway(layout);
    claim = mine;
    const all = new Connections({
      service,
      limits,
      keyring: new Keyring(layout),
      env: host.env,
      isAutomatic: automatic,
    });
    connections = all;
    server.on('upgrade', all.upgrade.bind(all));
    mine.announce({
      url,
      fingerprint,
      automatic,
      release: manifest.version,
      pid: process.pid,
      startedAt: host.now(),
    });
    service.cleanUpHourly();
    service.followPullRequests({ isAutomatic: automatic });
    const life = { service, connections: all, signal: closing.signal };
    if (automatic) void untilUnneeded(life, limits.idleMs).then(close);
    const retire = () => {
      if (closing.signal.aborted || !mine.retire()) return;
      server.close();
      void drain(life).then(close);
    };
    return { url, close, retire, closed };
  };
  // Whoever starts an automatic gateway holds this lock for it.
  return (automatic ? open() : withStartLock(layout, open)).catch(async (error) => {
    await close();
    throw error;
  });
}

async function configured(
  { layout }: Service,
  { home }: Host,
  options: GatewayOptions,
): Promise<ListenOptions> {
  const { gateway } = await loadConfig(layout.config);
  const locate = (file: string | undefined) => file && resolve(layout.root, expandHome(file, home));
  return {
    host: options.host ?? gateway.host,
    port: options.port ?? gateway.port,
    certificateFile: locate(gateway.tls_cert),
    keyFile: locate(gateway.tls_key),
  };
}
