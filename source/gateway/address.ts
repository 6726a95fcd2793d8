import { isIPv4 } from 'node:net';
import { CoppiceError } from '../model/errors.ts';

export type Address = {
  url: string;
  token: string;
  /** The SHA-256 fingerprint of the one TLS certificate to accept, in place of the system's authorities. */
  fingerprint?: string;
  /** It is the gateway of the client's own state folder. */
  isLocal?: boolean;
};

export function isLoopback(host: string): boolean {
  return /^(localhost|::1|\[::1\])$/i.test(host) || (isIPv4(host) && host.startsWith('127.'));
}

/** Refuses a URL to which a token cannot be sent safely. */
export function parseGatewayUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !['ws:', 'wss:'].includes(url.protocol) || url.hash) {
    throw new CoppiceError(
      'usage',
      `"${text}" is not a gateway's URL, such as ws://127.0.0.1:18790 or wss://HOST.`,
    );
  }
  if (url.protocol === 'wss:' || isLoopback(url.hostname)) return url;
  throw new CoppiceError(
    'refused',
    `The token would reach ${url.host} unencrypted: a host other than loopback needs TLS.`,
    'Use a wss:// URL, or a tunnel that ends on 127.0.0.1.',
  );
}
