import { randomUUID } from 'node:crypto';
import { fstatSync } from 'node:fs';
import type { RunResult } from '../model/session.ts';
import { printable } from '../model/text.ts';
import { whileAnswering } from './ask.ts';
import { EXIT, type Handler, usageError } from './command.ts';
import { EXIT_CODES, foldersOf, permissionsOf } from './session-arguments.ts';

export const run: Handler = async (invocation) => {
  const {
    args: [prompt],
    rest: command,
    flags,
    call,
  } = invocation;
  if ((prompt === undefined) === (command === undefined) || command?.length === 0) {
    throw usageError('"coppice run" needs either a PROMPT or, after --, a COMMAND.', 'run');
  }
  const { agent: agentId, merge, cleanup } = flags;
  if (command && flags.gateway !== undefined && !fstatSync(0).isCharacterDevice())
    invocation.notify({ kind: 'warning', text: 'A command that runs on a gateway does not get this stdin.' });
  const isAsked = invocation.isAtTerminal() && !command;
  const runId = isAsked ? randomUUID() : undefined;
  const params = { prompt, command, agentId, merge, cleanup, runId, baseRef: flags['base-ref'] };
  const start = () =>
    call(
      'sessions.run',
      { ...foldersOf(invocation), ...params, permissions: permissionsOf(flags) },
      { stdin: 0 },
    );
  const json = await (isAsked ? whileAnswering(invocation, (row) => row.runId === runId, start) : start());
  const needsPerson = json.outcome === 'conflicts' || json.outcome === 'check-failed' || json.refused;
  return {
    json,
    text: () => printable(describeRun(json)),
    exitCode: needsPerson ? EXIT.kept : EXIT_CODES[json.exit],
  };
};

function describeRun({ outcome, worktree, reason, into }: RunResult): string {
  if (!worktree) return reason ?? 'Done, in the source checkout.';
  const { name, path } = worktree;
  const ending =
    outcome === 'merged'
      ? `Merged ${name} into ${into}. "coppice undo ${name}" takes it back.`
      : outcome === 'cleaned'
        ? `Removed ${name}. "coppice restore ${name}" brings it back.`
        : `Kept ${name} at ${path}`;
  return reason ? `${reason}\n${ending}` : ending;
}
