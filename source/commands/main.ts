import { homedir } from 'node:os';
import manifest from '../../package.json' with { type: 'json' };
import type { Client } from '../api/client.ts';
import { isDebugging } from '../api/surroundings.ts';
import { type AskTrust, askingForTrust } from '../api/trust-prompt.ts';
import type { Host } from '../engine/core/context.ts';
import { CoppiceError, describeError } from '../model/errors.ts';
import { printable } from '../model/text.ts';
import { DebugLog } from '../store/debug-log.ts';
import { openStateFolder } from '../store/layout.ts';
import type { Environment } from '../system/process.ts';
import { EXIT, type Invocation, type Report } from './command.ts';
import { connect } from './connect.ts';
import { Interrupts } from './interrupts.ts';
import { print, printsToTerminal, tell, tryToPrint } from './output.ts';
import { type Parsed, parse } from './parse.ts';
import { Progress } from './progress.ts';

/** Runs one command line, and returns its exit code. */
export async function main(argv: string[], env: Environment): Promise<number> {
  // Known before parsing, so that a usage error is JSON too.
  const json = argv.slice(0, argv.includes('--') ? argv.indexOf('--') : undefined).includes('--json');
  try {
    const report = await answer(parse(argv), env);
    const text = json ? JSON.stringify(report?.json) : await report?.text();
    if (text) print(text);
    return report?.exitCode ?? EXIT.done;
  } catch (thrown) {
    const error = describeError(thrown);
    const failure = { ok: false, error, ...(thrown instanceof CoppiceError && thrown.result) };
    // Stdout itself may be what failed.
    if (!json || !tryToPrint(JSON.stringify(failure)))
      tell(printable(`coppice: ${error.message}\n${error.hint ? `hint: ${error.hint}\n` : ''}`));
    if (isDebugging({ env })) console.error(thrown);
    await logFailure(thrown, env);
    if (error.code === 'not-lossless') return EXIT.kept;
    return error.code === 'usage' || error.code === 'invalid-params' ? EXIT.usage : EXIT.failed;
  }
}

async function answer(parsed: Parsed, env: Environment): Promise<Report | undefined> {
  if (parsed.kind === 'version') return { json: { version: manifest.version }, text: () => manifest.version };
  if (parsed.kind === 'help') {
    const help = (await import('./help.ts')).helpOn(parsed.topic);
    return { json: { help }, text: () => help };
  }
  const { command, args, rest, flags } = parsed;
  const host = describeHost(env);
  const interrupts = new Interrupts();
  const progress = new Progress();
  const isAtTerminal = () => !flags.json && process.stdin.isTTY && process.stderr.isTTY;
  // The cheap question comes first: asking a stream loads Node's streams.
  const asksTrust = !flags.json && printsToTerminal() && process.stdin.isTTY && process.stdout.isTTY;
  const askTrust: AskTrust = async (question, signal) => {
    progress.finish();
    return (await import('./trust.ts')).askAtTerminal(question, signal);
  };
  const open = async () => {
    const asking = command.asking?.[isAtTerminal() ? 'atTerminal' : 'otherwise'];
    const client = await connect(host, {
      flags,
      gateway: command.gateway,
      asking,
      asksTrust,
      signal: interrupts.signal,
    });
    if (client.connection.warning) progress.show({ kind: 'warning', text: client.connection.warning });
    if (asksTrust) client.call = askingForTrust(client.call.bind(client), askTrust);
    return client;
  };
  let connecting: Promise<Client> | undefined;
  const invocation: Invocation = {
    args,
    rest,
    flags,
    host,
    signal: interrupts.signal,
    withOwnSignals: (work) => interrupts.without(work),
    notify: (notice) => progress.show(notice),
    isAtTerminal,
    connect: () => (connecting ??= open()),
    call: async (name, params, options) =>
      (await invocation.connect()).call(name, params, {
        signal: interrupts.signal,
        onNotice: invocation.notify,
        ...options,
      }),
  };
  interrupts.signal.addEventListener('abort', () =>
    progress.show({ kind: 'progress', text: 'Stopping; a second Ctrl-C quits at once' }),
  );
  interrupts.listen();
  try {
    return await (await command.load())(invocation);
  } finally {
    await connecting?.then(
      (client) => client.close(),
      () => {},
    );
    progress.finish();
  }
}

/** A method's failure is logged where it ran, and is not logged twice. */
async function logFailure(thrown: unknown, env: Environment): Promise<void> {
  if (['usage', 'interrupted'].includes(describeError(thrown).code)) return;
  try {
    await new DebugLog(openStateFolder(env, describeHost(env).home), env).failure('A command', thrown);
  } catch {
    // The state folder itself may be what failed.
  }
}

function describeHost(env: Environment): Host {
  const umask = process.umask(0o077);
  process.umask(umask);
  return {
    env,
    umask,
    home: env.HOME || homedir(),
    now: () => Date.now(),
    self: [process.execPath, process.argv[1] ?? ''],
  };
}
