import { resolve } from 'node:path';
import { Service } from '../api/service.ts';
import type { Host } from '../engine/context.ts';
import { loadConfig } from '../store/config.ts';
import { claimGateway } from '../store/gateway-file.ts';
import { expandHome } from '../system/files.ts';
import { type Endpoint, openEndpoint, type Place } from './endpoint.ts';
import { Keyring } from './keyring.ts';
import { LIMITS, type Limits } from './protocol.ts';
import { Switchboard } from './switchboard.ts';

export type GatewayOptions = { host?: string; port?: number; limits?: Partial<Limits> };
export type Gateway = { url: string; close(): Promise<void> };

/** Serves the method table of the host's state folder. `close` stops every turn, with its work kept. */
export async function startGateway(host: Host, options: GatewayOptions = {}): Promise<Gateway> {
  const limits = { ...LIMITS, ...options.limits };
  const service = new Service(host, { longLived: true });
  const place = await choosePlace(service, host, options);
  const claim = await claimGateway(service.layout);
  let endpoint: Endpoint | undefined;
  let switchboard: Switchboard | undefined;
  const stop = async () => {
    try {
      claim.withdraw();
      endpoint?.server.close();
      await switchboard?.close(() => service.close());
    } finally {
      endpoint?.destroySockets();
      claim.release();
    }
  };
  try {
    const keyring = new Keyring(service.layout);
    endpoint = await openEndpoint(place, limits);
    switchboard = new Switchboard(service, keyring, limits);
    endpoint.server.on('upgrade', switchboard.upgrade.bind(switchboard));
    const { url, fingerprint } = endpoint;
    claim.announce({ url, fingerprint, pid: process.pid, startedAt: host.now() });
    service.cleanUpHourly();
    let stopping: Promise<void> | undefined;
    return { url, close: () => (stopping ??= stop()) };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function choosePlace({ layout }: Service, { home }: Host, options: GatewayOptions): Promise<Place> {
  const { gateway } = await loadConfig(layout.config);
  const locate = (file: string | undefined) => file && resolve(layout.root, expandHome(file, home));
  return {
    host: options.host ?? gateway.host,
    port: options.port ?? gateway.port,
    certificateFile: locate(gateway.tls_cert),
    keyFile: locate(gateway.tls_key),
  };
}
