import { classifyExit } from '../../model/decision.ts';
import type { Entry } from '../../model/entry.ts';
import type { RunExit, Session } from '../../model/session.ts';
import { describeEnding, supervise } from '../../system/supervise.ts';
import type { Context } from '../context.ts';
import { logEvent, stage } from '../stage.ts';
import { worktreeVariables } from '../worktrees/scripts.ts';
import type { Agent } from './agent.ts';
import { driverFor, type Turn } from './driver.ts';

export type Execution = {
  agent: Agent;
  session: Session;
  /** Absent when the agent works in the source checkout. */
  entry: Entry | undefined;
  cwd: string;
  prompt: string;
  signal: AbortSignal;
  say: Turn['say'];
};

export type Attempt = { exit: RunExit; reason?: string };

/** Runs the agent once on one prompt. */
export async function execute(context: Context, execution: Execution): Promise<Attempt> {
  const { agent, session, entry, cwd, prompt, signal, say } = execution;
  const subject = entry ?? { name: agent.id };
  const drive = await driverFor(agent);
  const before = context.registry.get('sessions', session.id)?.conversation;
  let conversation = before;
  let saved: Promise<unknown> = Promise.resolve();
  const turn: Turn = {
    agent,
    prompt,
    cwd,
    signal,
    conversation,
    tools: undefined,
    say,
    start(args, { stopItself } = {}) {
      const [program = '', ...ownArgs] = agent.command;
      const env = { ...context.host.env, ...(entry && worktreeVariables(entry)), PWD: cwd };
      const limits = { signal: stopItself ? undefined : signal, timeoutMs: agent.timeoutMs };
      return supervise({ program, args: [...ownArgs, ...args], cwd, env }, limits);
    },
    rememberConversation(id) {
      // It becomes an argument of the next turn's command.
      if (id === conversation || !/^\w[^\0]{0,255}$/.test(id)) return;
      conversation = id;
      saved = context.registry
        .update((change) => change.patch('sessions', session.id, { conversation: id }))
        .catch(() => {});
    },
    ask: (request) => context.live.ask(session.id, request, signal),
  };
  const attempt = async (): Promise<Attempt> => {
    const ending = await drive(turn);
    await saved;
    const exit = classifyExit(ending.kind === 'exit' ? ending.code : undefined, agent);
    return exit === 'success' ? { exit } : { exit, reason: `${agent.id} ${describeEnding(ending)}` };
  };
  logEvent(context, 'execute-start', subject, { detail: agent.id });
  return stage(context, 'execute-end', subject, attempt, ({ exit, reason }) => ({
    ok: exit !== 'error',
    detail: reason ?? exit,
  }));
}
