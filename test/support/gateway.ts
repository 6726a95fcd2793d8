import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { GatewayClient } from '@openclaw/gateway-client';
import { expect } from 'vitest';
import { WebSocket } from 'ws';
import { connectGateway } from '../../source/gateway/client.ts';
import { startGateway } from '../../source/gateway/server.ts';
import { SCOPES } from '../../source/model/scopes.ts';
import { layoutOf } from '../../source/store/layout.ts';
import { createToken } from '../../source/store/tokens.ts';

/** A gateway in this process, on a free loopback port. `limits` replace the real ones. */
export async function serve(world, limits = {}) {
  const { url, close } = await startGateway(world.host, { port: 0, limits });
  world.defer(close);
  return Object.assign(new Dialer(world, url), { close });
}

/** The built `coppice gateway`, as a process that a test can signal. */
export async function serveInProcessOfItsOwn(world) {
  const started = world.start(['gateway', '--port', '0', '--json']);
  world.defer(() => started.child.kill('SIGTERM') && started.finished);
  await expect.poll(() => started.output.stdout).toContain('\n');
  return Object.assign(new Dialer(world, JSON.parse(started.output.stdout).url), started);
}

export function connectParams(token, changes = {}) {
  const client = { id: 'test', mode: 'test', version: '1', platform: 'test' };
  return {
    minProtocol: 4,
    maxProtocol: 4,
    client,
    role: 'operator',
    scopes: SCOPES,
    auth: { token },
    ...changes,
  };
}

/** Three kinds of client for one gateway. All are closed when the test ends. */
class Dialer {
  #world;
  url;
  token;

  constructor(world, url) {
    this.#world = world;
    this.url = url;
    this.token = fs.readFileSync(join(world.state, 'gateway.token'), 'utf8');
  }

  async tokenFor(scope) {
    return (await createToken(layoutOf(this.#world.state), scope, Date.now())).token;
  }

  /** Coppice's own client, with what it has heard as `events`. */
  async client({ token = this.token, ...options } = {}) {
    const client = await connectGateway({ url: this.url, token }, options);
    this.#world.defer(() => client.close());
    const events = [];
    client.subscribe((event) => events.push(event));
    return Object.assign(client, { events });
  }

  /** OpenClaw's reference client. */
  async reference(options = {}) {
    const events = [];
    const { client, hello } = await new Promise((resolve, onConnectError) => {
      const client = new GatewayClient({
        url: this.url,
        token: this.token,
        scopes: [...SCOPES],
        deviceIdentity: null,
        onHelloOk: (hello) => resolve({ client, hello }),
        onEvent: (frame) => events.push(frame),
        onConnectError,
        ...options,
      });
      this.#world.defer(() => client.stop());
      client.start();
    });
    const heard = (name) => events.filter(({ event }) => event === name).map(({ payload }) => payload);
    return { hello, events, heard, request: (method, params = {}) => client.request(method, params) };
  }

  /** A bare socket that has not shaken hands. */
  async stranger(options = {}) {
    const bare = new BareClient(new WebSocket(this.url, options));
    this.#world.defer(() => bare.socket.terminate());
    await once(bare.socket, 'open');
    return bare;
  }

  /** A bare socket that has. */
  async bare(changes = {}, options = {}) {
    const bare = await this.stranger(options);
    expect(await bare.request('connect', connectParams(this.token, changes))).toMatchObject({ ok: true });
    return bare;
  }
}

class BareClient {
  socket;
  frames = [];
  closed;
  #waiting = new Map();
  #lastId = 0;

  constructor(socket) {
    this.socket = socket.on('error', () => {});
    this.closed = new Promise((resolve) =>
      socket.on('close', (code, reason) => resolve({ code, reason: String(reason) })),
    );
    socket.on('message', (data) => {
      const frame = JSON.parse(data);
      this.frames.push(frame);
      this.#waiting.get(frame.id)?.(frame);
    });
  }

  /** Resolves to the whole response frame. */
  request(method, params = {}) {
    const id = `r${++this.#lastId}`;
    return this.send(JSON.stringify({ type: 'req', id, method, params }), id);
  }

  send(text, id = 'invalid') {
    this.socket.send(text);
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  heard(name) {
    return this.frames.filter(({ event }) => event === name).map(({ payload }) => payload);
  }
}

export async function stateOf(client, key) {
  return (await client.call('sessions.list', {})).sessions.find((session) => session.key === key)?.state;
}

/** A prompt for the shell agent that says its pid and waits for $ROOT/go. */
export const WAIT_FOR_GO = 'echo $$ >"$ROOT/pid"; echo waiting; until [ -e "$ROOT/go" ]; do sleep 0.05; done';

export const go = (world) => world.write(join(world.root, 'go'), '');

export async function waitingAgent(world) {
  const read = () => Number(world.sh('cat "$ROOT/pid" 2>/dev/null || true'));
  await expect.poll(read).toBeGreaterThan(0);
  return read();
}
