import { once } from 'node:events';
import { detachGateway, stopGateway } from '../gateway/daemon.ts';
import { formatSpan } from '../model/text.ts';
import { findGateway } from '../store/gateway-file.ts';
import { type Layout, openStateFolder } from '../store/layout.ts';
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
  const { startGateway } = await import('../gateway/server.ts');
  const { url, close } = await startGateway(host, { host: flags.host, port });
  const ready = flags.json
    ? JSON.stringify({ url, pid: process.pid })
    : `The gateway is running at ${url}. Ctrl-C ends it.`;
  process.stdout.write(`${ready}\n`);
  if (!signal.aborted) await once(signal, 'abort');
  await close();
  return undefined;
};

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
  return {
    json: { running: true, ...running },
    text: () => `The gateway is running at ${running.url} (pid ${running.pid}, started ${since}).`,
  };
};

export const stop: Handler = async (invocation) => {
  const layout = localStateFolder(invocation);
  const running = await findGateway(layout);
  if (!running) return { json: { stopped: false }, text: () => 'No gateway is running.' };
  invocation.narrate({ kind: 'progress', text: 'Stopping the gateway and its runs' });
  await stopGateway(layout, running, invocation.signal);
  return { json: { stopped: true }, text: () => 'Stopped the gateway. The work of its runs is kept.' };
};

/** With --gateway a person means another machine, so acting on this one would be a surprise. */
export function localStateFolder({ flags, host }: Invocation): Layout {
  if (flags.gateway === undefined) return openStateFolder(host.env, host.home);
  throw usageError('This command takes no --gateway: run it where the gateway runs.', 'gateway');
}

function toPort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw usageError(`--port must be a number from 0 to 65535, not "${text}".`, 'gateway');
}
