import { resolve } from 'node:path';
import { classifyExit } from '../../model/decision.ts';
import type { Entry } from '../../model/entry.ts';
import type { PermissionLevel, RunExit, Session, Usage } from '../../model/session.ts';
import { exists } from '../../system/files.ts';
import { describeEnding } from '../../system/supervise.ts';
import type { Context } from '../core/context.ts';
import { logEvent, stage } from '../core/stage.ts';
import type { Agent } from './agent.ts';
import { drive, type Report } from './drive.ts';
import type { Tools } from './drivers/driver.ts';
import type { Ask, Denial } from './permissions.ts';
import type { Say } from './turn-output.ts';

export type { Denial };

export type Execution = {
  agent: Agent;
  session: Session;
  /** Absent when the agent works in the source checkout. */
  entry: Entry | undefined;
  cwd: string;
  prompt: string;
  signal: AbortSignal;
  say: Say;
  permissions: PermissionLevel;
  ask: Ask;
  tools?: Tools;
  /** The transcript so far in brief, for an agent that has lost its conversation. */
  summary(): string;
};

/** `usage` is this attempt's own. */
export type Attempt = { exit: RunExit; reason?: string; denied?: Denial[]; usage?: Usage };

/** Runs the agent once on one prompt. */
export function execute(context: Context, execution: Execution): Promise<Attempt> {
  const { agent, entry } = execution;
  const subject = entry ?? { name: agent.id };
  const attempt = async (): Promise<Attempt> => {
    const { outcome, ...facts } = await confined(context, execution).catch(asNotStarted);
    const exit = classifyExit(outcome.kind === 'exit' ? outcome.code : undefined, agent);
    if (exit === 'success') return { exit, ...facts };
    return { exit, reason: `${agent.id} ${describeFailure(execution, outcome)}`, ...facts };
  };
  logEvent(context, 'execute-start', subject, { detail: agent.id });
  return stage(context, 'execute-end', subject, attempt, ({ exit, reason }) => ({
    ok: exit !== 'error',
    detail: reason ?? exit,
  }));
}

function describeFailure({ agent, entry, cwd }: Execution, outcome: Report['outcome']): string {
  if (outcome.kind === 'failed') return outcome.reason;
  const [program = ''] = agent.command;
  const isAbsent =
    entry && outcome.kind === 'not-started' && program.includes('/') && !exists(resolve(cwd, program));
  return isAbsent
    ? `could not be started: ${program} is not in the worktree, which has only what is committed or copied in`
    : describeEnding(outcome);
}

/** Node reports some failures to start by an event, and throws others. */
function asNotStarted(error: NodeJS.ErrnoException): Report {
  if (error.syscall === 'spawn') return { outcome: { kind: 'not-started', error } };
  throw error;
}

async function confined(context: Context, execution: Execution): Promise<Report> {
  const { agent, entry, tools } = execution;
  if (!agent.sandbox) return drive(context, execution, (command) => command);
  const { withSandbox } = await import('./sandbox/sandbox.ts');
  return withSandbox(context, { agent, entry, tools }, (confine) => drive(context, execution, confine));
}
