import type { Target } from '../api/viewer/line.ts';
import { CoppiceError } from '../model/errors.ts';
import { expectNotNested } from '../model/terminal/nesting.ts';
import { describeTerminalEnding, type Size, terminalSize } from '../model/terminal/terminal.ts';
import { printable, printableLine } from '../model/text.ts';
import { loadConfig } from '../store/config.ts';
import { openStateFolder } from '../store/layout.ts';
import { worktreeReference } from './arguments.ts';
import { EXIT, type Handler, type Invocation, type Report, usageError } from './command.ts';
import { connect } from './connect.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'];

export const attach: Handler = async (invocation) => {
  const { args, flags } = invocation;
  if (flags.json || !process.stdin.isTTY || !process.stdout.isTTY)
    throw usageError(
      'Attaching needs a terminal, and takes no --json. "coppice screen" prints the screen.',
      'attach',
    );
  expectNotNested(invocation.host.env);
  const wanted = { id: worktreeReference(args[0]), terminal: flags.terminal };
  const target = await invocation.call('sessions.open', { ...wanted, ...sizeHere() });
  await (await invocation.connect()).close();
  return attachHere(invocation, target, args[0]);
};

/** The size that a new terminal should start with. */
export function sizeHere(): Partial<Size> {
  const { columns: cols, rows } = process.stdout;
  return terminalSize.safeParse({ cols, rows }).data ?? {};
}

/** Gives this process's terminal to an open one. `label` is what the person would type to come back. */
export async function attachHere(invocation: Invocation, target: Target, label = target.id): Promise<Report> {
  const { env, home } = invocation.host;
  const { attachTerminal } = await import('../api/viewer/attach.ts');
  // On this machine the bytes need no gateway, so nothing that befalls one interrupts them.
  const client = await connect(invocation.host, { flags: invocation.flags, reconnect: true });
  // The key is the person's choice, not that of a remote gateway's owner.
  const detachKey = (await loadConfig(openStateFolder(env, home).config)).terminal.detach_key;
  const stopping = new AbortController();
  const stop = () => stopping.abort();
  const seat = { stdin: process.stdin, stdout: process.stdout, signal: stopping.signal, detachKey };
  const parting = await invocation.withOwnSignals(async () => {
    for (const name of SIGNALS) process.on(name, stop);
    return attachTerminal(client, target, seat).finally(() => {
      for (const name of SIGNALS) process.off(name, stop);
      return client.close();
    });
  });
  const other = invocation.flags.terminal === undefined ? '' : ` --terminal ${parting.name}`;
  const back = `"coppice attach ${label}${other}"`;
  if (parting.reason === 'lost')
    throw new CoppiceError('unavailable', parting.message, `The terminal goes on. ${back} returns to it.`);
  if (parting.reason === 'detached')
    return { json: parting, text: () => printableLine(`Detached. ${back} returns to it.`) };
  const { wasClosed, code } = parting.ending;
  return {
    json: parting,
    text: () => printableLine(`The terminal "${parting.name}" ${describeTerminalEnding(parting.ending)}.`),
    exitCode: wasClosed || code === 0 ? EXIT.done : EXIT.failed,
  };
}

export const screen: Handler = async (invocation) => {
  const target = { id: worktreeReference(invocation.args[0]), terminal: invocation.flags.terminal };
  const { lines, state } = await invocation.call('terminals.screen', target);
  return { json: { lines, state }, text: () => printable(lines.join('\n')) };
};
