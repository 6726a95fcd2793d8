import { worktreeEnvironment } from '../engine/setup/environment.ts';
import { CoppiceError } from '../model/errors.ts';
import { printableLine } from '../model/text.ts';
import { openStateFolder } from '../store/layout.ts';
import { exists } from '../system/files.ts';
import { runInForeground } from '../system/foreground.ts';
import { findProgram } from '../system/process.ts';
import { worktreeReference } from './arguments.ts';
import { type Handler, usageError } from './command.ts';
import { tell } from './output.ts';

const NOT_FOUND = 127;

export const exec: Handler = async ({ args: [id], rest = [], flags, host, call, withOwnSignals }) => {
  const [program, ...args] = rest;
  if (!program) throw usageError('"coppice exec" needs a COMMAND after --.', 'exec');
  const visit = await call('worktrees.enter', { id: worktreeReference(id), pid: process.pid });
  let exitCode = NOT_FOUND;
  try {
    const { path, env: facts } = visit;
    if (!exists(path)) throw new CoppiceError('not-found', `${path} is missing, or on another machine.`);
    const worktree = {
      path,
      sourceRoot: facts.OPENCLAW_SOURCE_TREE_PATH ?? path,
      port: Number(facts.COPPICE_PORT),
    };
    const env = worktreeEnvironment({ host, layout: openStateFolder(host.env, host.home) }, worktree);
    if (findProgram(program, env, path))
      await withOwnSignals(async () => {
        // With --json, stdout is for the answer alone.
        exitCode = await runInForeground({ program, args, cwd: path, env }, flags.json ? 2 : 1);
      });
    else
      tell(
        `coppice: "${printableLine(program)}" was not found from ${printableLine(path)}, or is not executable.\n`,
      );
  } finally {
    await call('worktrees.leave', { visitId: visit.visitId }, { signal: undefined });
  }
  return { json: { exitCode }, text: () => '', exitCode };
};
