import { resolve } from 'node:path';
import { classifyExit } from '../../model/decision.ts';
import type { Entry } from '../../model/entry.ts';
import { messageOf } from '../../model/errors.ts';
import type { PermissionLevel, RunExit, Session, Usage } from '../../model/session.ts';
import { exists } from '../../system/files.ts';
import type { Command } from '../../system/process.ts';
import { describeEnding, supervise } from '../../system/supervise.ts';
import type { Context } from '../context.ts';
import { logEvent, stage } from '../stage.ts';
import { worktreeVariables } from '../worktrees/scripts.ts';
import type { Agent } from './agent.ts';
import { driverFor, type Outcome, type Tools, type Turn } from './driver.ts';
import { CONFIG_VARIABLE } from './tool-calls.ts';

export type Execution = {
  agent: Agent;
  session: Session;
  /** Absent when the agent works in the source checkout. */
  entry: Entry | undefined;
  cwd: string;
  prompt: string;
  signal: AbortSignal;
  say: Turn['say'];
  permissions?: PermissionLevel;
  ask?: Turn['ask'];
  /** The transcript so far in brief, for an agent that has lost its conversation. */
  summary?(): string;
};

/** A request that was refused because there was nobody to ask. `onlyCommits`: it was a plain `git add` or `git commit`. */
export type Denial = { title: string; onlyCommits: boolean };

/** `usage` is this attempt's own. */
export type Attempt = { exit: RunExit; reason?: string; denied?: Denial[]; usage?: Usage };

/** Runs the agent once on one prompt. */
export function execute(context: Context, execution: Execution): Promise<Attempt> {
  const { agent, entry } = execution;
  const subject = entry ?? { name: agent.id };
  const attempt = async (): Promise<Attempt> => {
    const outcome = await withTools(context, execution, (tools) => confined(context, execution, tools)).catch(
      asNotStarted,
    );
    const exit = classifyExit(outcome.kind === 'exit' ? outcome.code : undefined, agent);
    if (exit === 'success') return { exit };
    return { exit, reason: `${agent.id} ${describeFailure(execution, outcome)}` };
  };
  logEvent(context, 'execute-start', subject, { detail: agent.id });
  return stage(context, 'execute-end', subject, attempt, ({ exit, reason }) => ({
    ok: exit !== 'error',
    detail: reason ?? exit,
  }));
}

function describeFailure({ agent, entry, cwd }: Execution, outcome: Outcome): string {
  if (outcome.kind === 'failed') return outcome.reason;
  const [program = ''] = agent.command;
  const isAbsent =
    entry && outcome.kind === 'not-started' && program.includes('/') && !exists(resolve(cwd, program));
  return isAbsent
    ? `could not be started: ${program} is not in the worktree, which has only what is committed or copied in`
    : describeEnding(outcome);
}

/** Node reports some failures to start by an event, and throws others. */
function asNotStarted(error: NodeJS.ErrnoException): Outcome {
  if (error.syscall === 'spawn') return { kind: 'not-started', error };
  throw error;
}

async function withTools(
  context: Context,
  { session }: Execution,
  work: (tools?: Tools) => Promise<Outcome>,
) {
  if (!context.live.isAttended) return work();
  const { offerTools } = await import('./tool-socket.ts');
  const tools = await offerTools(context, session).catch((error) => {
    context.notify('warning', `The agent cannot suggest tasks in this turn: ${messageOf(error)}`);
    return undefined;
  });
  return work(tools).finally(tools?.close);
}

async function confined(context: Context, execution: Execution, tools: Tools | undefined): Promise<Outcome> {
  const { agent, entry } = execution;
  if (!agent.sandbox) return drive(context, execution, tools, (command) => command);
  const { withSandbox } = await import('./sandbox.ts');
  return withSandbox(context, { agent, entry, tools }, (confine) =>
    drive(context, execution, tools, confine),
  );
}

async function drive(
  context: Context,
  execution: Execution,
  tools: Tools | undefined,
  confine: (command: Command) => Command,
): Promise<Outcome> {
  const { agent, session, entry, cwd, prompt, signal, say } = execution;
  const driver = await driverFor(agent);
  if (signal.aborted) return { kind: 'stopped' };
  const env = {
    ...context.host.env,
    ...(entry && worktreeVariables(entry)),
    PWD: cwd,
    COPPICE_GATEWAY_TOKEN: undefined,
    [CONFIG_VARIABLE]: tools?.configFile,
  };
  let conversation = context.registry.get('sessions', session.id)?.conversation;
  let saved: Promise<unknown> = Promise.resolve();
  const outcome = await driver({
    agent,
    prompt,
    cwd,
    signal,
    conversation,
    tools,
    say,
    start(args, { stopItself } = {}) {
      const [program = '', ...ownArgs] = agent.command;
      const limits = { signal: stopItself ? undefined : signal, timeoutMs: agent.timeoutMs };
      return supervise(confine({ program, args: [...ownArgs, ...args], cwd, env }), limits);
    },
    rememberConversation(id) {
      // It may become an argument of the next turn's command.
      if (id === conversation || !/^[^-\0][^\0]{0,1023}$/.test(id)) return;
      conversation = id;
      saved = context.registry
        .update((change) => change.patch('sessions', session.id, { conversation: id }))
        .catch(() => {});
    },
    ask: execution.ask ?? ((request) => context.live.ask(session.id, request, signal)),
  });
  await saved;
  return outcome;
}
