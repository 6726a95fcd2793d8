import fs from 'node:fs';
import { CoppiceError } from '../model/errors.ts';
import { HOLDER_PROTOCOL, type Launch } from '../model/terminal/protocol.ts';
import type { TerminalEnding } from '../model/terminal/terminal.ts';
import { layoutOf } from '../store/layout.ts';
import { processRecords } from '../store/processes.ts';
import { terminalFile, writeLastScreen, writeTerminal } from '../store/terminals.ts';
import { lstat } from '../system/files.ts';
import { tryLock } from '../system/locks.ts';
import { trackAgent } from './agent/track.ts';
import { KnownColours } from './colours.ts';
import { Emulator } from './emulator.ts';
import { Program } from './program.ts';
import { readScreen } from './screen.ts';
import { serve } from './serve.ts';
import { unlockWorktree } from './unlock.ts';
import { Viewers } from './viewers.ts';

const FOLDER_POLL_MS = 3000;
const MAX_RECORDED_ARGUMENT = 200;

/** Runs the program on a terminal of its own, and serves that. `ended` settles when nothing is left to do. */
export async function runTerminal(launch: Launch): Promise<{ ended: Promise<void> }> {
  const { owner, name, command, size, lease } = launch;
  const layout = layoutOf(launch.stateFolder);
  const lockFile = terminalFile(layout, launch, 'lock');
  const lock = tryLock(lockFile);
  if (!lock) throw new CoppiceError('taken', `The terminal "${name}" is open already.`);
  const isAbandoned = () => lstat(lockFile)?.ino !== fs.fstatSync(lock.descriptor).ino;

  const colours = new KnownColours(layout);
  const program = new Program();
  const emulator = new Emulator(size, colours, {
    reply: (text) => program.write(text),
    status: (payload) => tracker?.status(payload),
    title: (text) => tracker?.title(text),
    ask: (query) => viewers.askTypist(query),
  });
  const viewers = new Viewers(emulator, {
    resize(to) {
      emulator.resize(to);
      program.resize(to);
      tracker?.resized();
    },
    changed: () => tracker?.viewersChanged(),
  });
  const tracker =
    launch.agent &&
    trackAgent(launch.agent, {
      write: (text) => void program.write(text),
      lines: () => readScreen(emulator, {}).lines,
      isBracketedPaste: () => emulator.isPasteBracketed,
      viewers: () => viewers.count,
      descriptors: program.descriptors,
    });
  const socket = terminalFile(layout, launch, 'sock');
  const server = await serve(socket, { program, emulator, viewers, colours, tracker });

  const exited = program.start(launch, processRecords(layout), (output) => {
    viewers.show(emulator.take(output));
    tracker?.output();
  });
  process.on('SIGTERM', () => program.close()).on('SIGHUP', () => program.close());
  setInterval(() => isAbandoned() && program.close(), FOLDER_POLL_MS);
  const words = [command.program, ...command.args].map((word) => word.slice(0, MAX_RECORDED_ARGUMENT));
  const record = {
    owner,
    name,
    lease: lease?.name,
    command: words,
    pid: process.pid,
    protocol: HOLDER_PROTOCOL,
  };
  const startedAt = Date.now();
  try {
    fs.rmSync(terminalFile(layout, launch, 'screen'), { force: true });
    writeTerminal(layout, { ...record, startedAt });
  } catch (error) {
    program.close();
    await exited;
    throw error;
  }

  const keep = (ending: TerminalEnding) => {
    const steps = [
      () => writeLastScreen(layout, launch, readScreen(emulator, { styled: true, scrollback: true })),
      () => tracker?.exit(ending),
      () => writeTerminal(layout, { ...record, startedAt, ending }),
      () => fs.rmSync(socket, { force: true }),
      lock,
    ];
    for (const step of steps) {
      try {
        step();
      } catch {
        // On a full disk, the viewers must still be told.
      }
    }
  };
  const ended = exited.then(async (ending) => {
    // Writing would bring back a state folder that has been deleted.
    if (!isAbandoned()) keep(ending);
    // Whoever closes a terminal unlocks its worktree.
    if (lease && !ending.wasClosed && fs.existsSync(layout.root))
      await unlockWorktree(layout, lease).catch(() => {});
    viewers.end(ending);
    emulator.changes.note();
    await server.untilUnused();
  });
  return { ended };
}
