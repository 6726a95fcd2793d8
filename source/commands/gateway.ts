import { detachGateway, RETIRE_SIGNAL, stopGateways } from '../gateway/daemon.ts';
import type { GatewayOptions } from '../gateway/server.ts';
import { count, formatSpan } from '../model/text.ts';
import { findGateway } from '../store/gateway-file.ts';
import { type Layout, openStateFolder } from '../store/layout.ts';
import { hasOpenTerminal } from '../store/terminals.ts';
import { type Handler, type Invocation, usageError } from './command.ts';

export const serve: Handler = async (invocation) => {
  const { flags, host, signal } = invocation;
  const layout = localStateFolder(invocation);
  const port = flags.port === undefined ? undefined : toPort(flags.port);
  if (flags.host === '') throw usageError('--host must not be empty.', 'gateway');
  if (flags.detach) {
    const options = (['host', 'port'] as const).flatMap((name) =>
      flags[name] ? `--${name}=${flags[name]}` : [],
    );
    const json = await detachGateway(host, layout, options, signal);
    return { json, text: () => `The gateway is running at ${json.url}. "coppice gateway stop" ends it.` };
  }
  return serveUntilStopped(invocation, { host: flags.host, port });
};

export const serveAutomatically: Handler = (invocation) => serveUntilStopped(invocation, { automatic: true });

async function serveUntilStopped({ flags, host, signal }: Invocation, options: GatewayOptions) {
  const { startGateway } = await import('../gateway/server.ts');
  const starting = startGateway(host, options);
  // Its pid is known before it has started, and the signal's default would end it.
  if (options.automatic) process.on(RETIRE_SIGNAL, () => void starting.then(({ retire }) => retire()));
  const { url, close, closed } = await starting;
  const ready = flags.json
    ? JSON.stringify({ url, pid: process.pid })
    : `The gateway is running at ${url}. Ctrl-C ends it.`;
  process.stdout.write(`${ready}\n`);
  signal.addEventListener('abort', close);
  await (signal.aborted ? close() : closed);
  return undefined;
}

export const status: Handler = async (invocation) => {
  const running = await findGateway(localStateFolder(invocation));
  if (!running) {
    return {
      json: { running: false },
      text: () => 'No gateway is running. "coppice gateway --detach" starts one.',
    };
  }
  const age = formatSpan(invocation.host.now() - running.startedAt);
  const since = age === 'now' ? 'just now' : `${age} ago`;
  const { automatic = false, release: version, ...details } = running;
  const how = automatic ? ' It started by itself, and ends a minute after its last use.' : '';
  return {
    json: { running: true, ...details, automatic, version },
    text: () => `The gateway is running at ${running.url} (pid ${running.pid}, started ${since}).${how}`,
  };
};

export const stop: Handler = async (invocation) => {
  const layout = localStateFolder(invocation);
  invocation.notify({ kind: 'progress', text: 'Stopping the gateway and its runs' });
  // Terminals outlive a gateway's end by any other means, so they are closed from here.
  const { closed } = hasOpenTerminal(layout)
    ? await invocation.call('terminals.closeAll', {})
    : { closed: 0 };
  const stopped = await stopGateways(layout, invocation.signal);
  const gateway = stopped ? 'Stopped the gateway. The work of its runs is kept.' : 'No gateway is running.';
  if (closed === 0) return { json: { stopped }, text: () => gateway };
  const terminals = `Closed ${count(closed, 'terminal')}; "coppice attach" resumes an agent.`;
  return { json: { stopped, closedTerminals: closed }, text: () => `${gateway} ${terminals}` };
};

/** With --gateway a person means another machine, so acting on this one would be a surprise. */
export function expectLocal({ flags }: Invocation): void {
  if (flags.gateway !== undefined)
    throw usageError('This command takes no --gateway: run it where the gateway runs.', 'gateway');
}

function localStateFolder(invocation: Invocation): Layout {
  expectLocal(invocation);
  return openStateFolder(invocation.host.env, invocation.host.home);
}

function toPort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw usageError(`--port must be a number from 0 to 65535, not "${text}".`, 'gateway');
}
