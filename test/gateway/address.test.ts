import { expect, test } from 'vitest';
import { parseGatewayUrl } from '../../source/gateway/address.ts';

test.each([
  'ws://127.0.0.1:1',
  'ws://127.8.9.1',
  'ws://LOCALHOST:1/path',
  'ws://[::1]:1',
  'wss://host.invalid',
])('a token may go to %s', (url) => {
  expect(parseGatewayUrl(url)).toBeInstanceOf(URL);
});

test.each([
  'ws://host.invalid',
  'ws://192.0.2.1',
  'ws://127.0.0.1.invalid',
  'ws://localhost@host.invalid',
  'ws://[2001:db8::1]',
])('%s needs TLS', (url) => {
  expect(() => parseGatewayUrl(url)).toThrow('needs TLS');
});

test.each(['', '127.0.0.1:1', 'http://127.0.0.1', 'ws://127.0.0.1#x'])('"%s" is no gateway URL', (url) => {
  expect(() => parseGatewayUrl(url)).toThrow("is not a gateway's URL");
});
