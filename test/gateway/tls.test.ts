import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connectGateway } from '../../source/gateway/client.ts';
import { startGateway } from '../../source/gateway/server.ts';
import { serve } from '../support/gateway.ts';
import { testWith } from '../support/needs.ts';
import { World } from '../support/world.ts';

testWith('openssl')('with a certificate the gateway serves wss, to clients that trust it', async () => {
  const world = new World();
  world.configure('[gateway]\ntls_cert = "cert.pem"\ntls_key = "~/key.pem"\n');
  world.sh(`openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test -addext subjectAltName=IP:127.0.0.1 \
    -keyout "$HOME/key.pem" -out "$COPPICE_STATE_DIR/cert.pem"`);
  const { url, token } = await serve(world);
  expect(url).toMatch(/^wss:/);
  // A local command knows the certificate by its fingerprint.
  expect((await world.json(['session', 'list'])).json).toEqual({ sessions: [] });
  await expect(connectGateway({ url, token })).rejects.toThrow(/self.signed certificate/);
  await expect(connectGateway({ url, token, fingerprint: 'AA:BB' })).rejects.toThrow('not the expected one');
  await expect(connectGateway({ url: url.replace('wss', 'ws'), token })).rejects.toThrow('Cannot reach');
  const env = { COPPICE_GATEWAY_TOKEN: token, NODE_EXTRA_CA_CERTS: join(world.state, 'cert.pem') };
  expect((await new World().json(['list', '--gateway', url], { env })).json).toEqual({ worktrees: [] });
});

test('a host other than loopback is refused without TLS, before anything listens', async () => {
  const starting = startGateway(new World().host, { host: '192.0.2.1', port: 0 });
  await expect(starting).rejects.toThrow('192.0.2.1 is not a loopback address, so the gateway needs TLS.');
});

test('half a TLS configuration or an unreadable certificate is named, and leaves the way free', async () => {
  const world = new World();
  world.configure('[gateway]\ntls_cert = "cert.pem"\n');
  await expect(serve(world)).rejects.toThrow('both a certificate and its key');
  world.configure('[gateway]\ntls_cert = "cert.pem"\ntls_key = "key.pem"\n');
  await expect(serve(world)).rejects.toThrow(join(world.state, 'cert.pem'));
  world.configure('');
  expect((await serve(world)).url).toMatch(/^ws:/);
});
