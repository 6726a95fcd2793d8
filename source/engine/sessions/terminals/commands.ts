import { join } from 'node:path';
import type { Entry } from '../../../model/entry.ts';
import { CoppiceError } from '../../../model/errors.ts';
import { didYouMean } from '../../../model/nearest.ts';
import { AGENT_TERMINAL, type Size } from '../../../model/terminal/terminal.ts';
import { loadProjectFile, PROJECT_FILE } from '../../../store/project-file.ts';
import { findTerminal, listTerminals } from '../../../store/terminals.ts';
import { expectSound } from '../../core/checkout.ts';
import type { Context } from '../../core/context.ts';
import { worktreeEnvironment } from '../../setup/environment.ts';
import { expectTrust, whyNotRun } from '../../setup/gate.ts';
import { commandSource } from '../../setup/runnables.ts';
import { runsCommand, startedCommands } from '../../status/commands.ts';
import { closeTerminal } from './close.ts';
import { openTerminal } from './open.ts';

/** Runs one of the source checkout's `[commands]` in a terminal of that name, unless it is running. */
export async function startCommand(context: Context, entry: Entry, name: string, size?: Size) {
  const ref = { owner: entry.id, name };
  const answer = { id: entry.id, name, port: entry.port };
  const running = findTerminal(context.layout, ref);
  if (running?.isOpen && runsCommand(running)) return { ...answer, started: false };
  const text = (await commandsOf(entry)).get(name);
  if (text === undefined) throw await noSuchCommand(entry, name);
  expectSound(entry);
  const source = commandSource(name, text);
  await expectTrust(context, entry, [source]);
  const obstacle = whyNotRun(context, entry, source);
  if (obstacle) throw new CoppiceError('refused', `The command "${name}" ${obstacle}.`);
  const env = worktreeEnvironment(context, entry);
  const command = { program: '/bin/sh', args: ['-c', text], cwd: entry.path, env };
  const { isNew } = await openTerminal(context, { ...ref, command, size, worktree: entry });
  return { ...answer, started: isNew };
}

/** With no name it ends every command, and neither the agent nor the shell. */
export async function stopCommands(context: Context, entry: Entry, name?: string) {
  if (name === AGENT_TERMINAL)
    throw new CoppiceError(
      'refused',
      '"coppice stop" never ends an agent.',
      `"coppice session stop ${entry.name}" does.`,
    );
  const wanted = listTerminals(context.layout, entry.id).filter((one) =>
    name === undefined ? runsCommand(one) : one.name === name,
  );
  if (name !== undefined && wanted.length === 0 && !(await commandsOf(entry)).has(name))
    throw await noSuchCommand(entry, name);
  const wereOpen = await Promise.all(wanted.map((terminal) => closeTerminal(context, terminal)));
  return { id: entry.id, stopped: wanted.filter((_, index) => wereOpen[index]).map((one) => one.name) };
}

/** Those that the file lists, and those still running that it no longer does. */
export async function listCommands({ layout }: Context, entry: Entry) {
  const [listed, started] = await Promise.all([commandsOf(entry), startedCommands(layout, [entry])]);
  const states = new Map(started.get(entry.id)?.map((state) => [state.name, state]));
  const names = new Set([...listed.keys(), ...states.keys()]);
  return [...names].map((name) => ({ name, command: listed.get(name), state: states.get(name) }));
}

const commandsOf = async ({ sourceRoot }: Entry) =>
  new Map(Object.entries((await loadProjectFile(sourceRoot)).commands ?? {}));

async function noSuchCommand(entry: Entry, name: string): Promise<CoppiceError> {
  const names = [...(await commandsOf(entry)).keys()];
  const hint =
    names.length > 0
      ? (didYouMean(name, names) ?? `Use one of: ${names.join(', ')}.`)
      : 'Add it under [commands] there, as in: dev = "npm run dev"';
  return new CoppiceError(
    'not-found',
    `${join(entry.sourceRoot, PROJECT_FILE)} has no command "${name}".`,
    hint,
  );
}
