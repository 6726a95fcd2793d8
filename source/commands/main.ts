import { homedir } from 'node:os';
import manifest from '../../package.json' with { type: 'json' };
import type { Client } from '../api/client.ts';
import type { Host } from '../engine/context.ts';
import { CoppiceError, describeError } from '../model/errors.ts';
import { harmless } from '../model/text.ts';
import type { Environment } from '../system/process.ts';
import { EXIT, type Invocation, type Report } from './command.ts';
import { connect } from './connect.ts';
import { Interrupts } from './interrupts.ts';
import { Narrator } from './narrator.ts';
import { print, tell, tryToPrint } from './output.ts';
import { type Parsed, parse } from './parse.ts';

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
      tell(harmless(`coppice: ${error.message}\n${error.hint ? `hint: ${error.hint}\n` : ''}`));
    if (env.COPPICE_DEBUG) console.error(thrown);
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
  const narrator = new Narrator();
  let connecting: Promise<Client> | undefined;
  const invocation: Invocation = {
    args,
    rest,
    flags,
    host,
    signal: interrupts.signal,
    withOwnSignals: (work) => interrupts.without(work),
    narrate: (notice) => narrator.narrate(notice),
    connect: () => (connecting ??= connect(host, { flags, prefersGateway: command.prefersGateway })),
    call: async (name, params, options) =>
      (await invocation.connect()).call(name, params, {
        signal: interrupts.signal,
        onNotice: invocation.narrate,
        ...options,
      }),
  };
  interrupts.signal.addEventListener('abort', () =>
    narrator.narrate({ kind: 'progress', text: 'Stopping; a second Ctrl-C quits at once' }),
  );
  interrupts.listen();
  try {
    return await (await command.load())(invocation);
  } finally {
    await connecting?.then(
      (client) => client.close(),
      () => {},
    );
    narrator.finish();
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
