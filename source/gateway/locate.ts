import { CoppiceError } from '../model/errors.ts';
import { findGateway } from '../store/gateway-file.ts';
import type { Layout } from '../store/layout.ts';
import { adminTokenFile, readAdminToken } from '../store/tokens.ts';
import { type Address, parseGatewayUrl } from './address.ts';

/** Where this state folder's gateway is now, with its admin token. */
export async function localAddress(layout: Layout): Promise<Address> {
  const running = await findGateway(layout);
  if (running)
    return { url: running.url, fingerprint: running.fingerprint, token: adminToken(layout), isLocal: true };
  throw new CoppiceError(
    'unavailable',
    'The gateway is not running.',
    '"coppice gateway --detach" starts it.',
  );
}

/** The gateway at `url`. The admin token stands in for a missing one only if that is our own gateway. */
export async function namedAddress(layout: Layout, url: string, token: string | undefined): Promise<Address> {
  const { href } = parseGatewayUrl(url);
  const running = await findGateway(layout);
  if (running && new URL(running.url).href === href) {
    return { url, fingerprint: running.fingerprint, token: token || adminToken(layout), isLocal: true };
  }
  if (token) return { url, token };
  throw new CoppiceError(
    'usage',
    `The gateway at ${url} needs a token, and COPPICE_GATEWAY_TOKEN is not set.`,
    'Make one with "coppice token create" where the gateway runs.',
  );
}

function adminToken(layout: Layout): string {
  const token = readAdminToken(layout);
  if (token) return token;
  throw new CoppiceError(
    'unavailable',
    `The gateway is running, but ${adminTokenFile(layout)} is missing or empty.`,
    'Restart the gateway to get a new token, or use --embedded.',
  );
}
