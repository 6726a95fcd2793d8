import type { Session, Usage } from '../../model/session.ts';
import type { Context } from '../core/context.ts';
import type { Agent } from './agent.ts';
import { Conversation } from './conversation.ts';
import type { Driver, Outcome } from './drivers/driver.ts';
import type { Execution } from './execute.ts';
import { type Confine, launcher } from './launch.ts';
import { type Denial, Permissions } from './permissions.ts';
import { TurnOutput } from './turn-output.ts';

export type Report = { outcome: Outcome; denied?: Denial[]; usage?: Usage };

/** Hands one attempt to the agent's driver, and gathers what came of it. */
export async function drive(context: Context, execution: Execution, confine: Confine): Promise<Report> {
  const { agent, session, entry, cwd, prompt, signal, summary, permissions: level, ask, tools } = execution;
  const driver = await driverFor(agent);
  if (signal.aborted) return { outcome: { kind: 'stopped' } };
  const root = entry?.path ?? cwd;
  const turnOutput = new TurnOutput(execution.say);
  const permissions = new Permissions({ level, root, cwd, ask, turnOutput, signal });
  const { store, stored } = sessionWriter(context, session);
  const conversation = new Conversation({
    ...{ agentId: agent.id, prompt, summary, turnOutput, store },
    stored: context.registry.get('sessions', session.id),
  });
  let tokens: Usage | undefined;
  const outcome = await driver({
    ...{ agent, cwd, root, signal, level, tools, conversation, turnOutput, permissions },
    ...launcher(context, execution, tools, confine),
    sourceRoot: entry?.sourceRoot ?? cwd,
    home: context.host.home,
    count({ inputTokens, outputTokens }) {
      if (![inputTokens, outputTokens].every((count) => Number.isSafeInteger(count) && count >= 0)) return;
      tokens = {
        inputTokens: (tokens?.inputTokens ?? 0) + inputTokens,
        outputTokens: (tokens?.outputTokens ?? 0) + outputTokens,
      };
    },
  }).finally(() => permissions.withdrawAll());
  await stored();
  const { denied } = permissions;
  const { costUsd } = conversation;
  return {
    outcome,
    ...(denied.length > 0 && { denied }),
    ...(tokens && { usage: costUsd === undefined ? tokens : { ...tokens, costUsd } }),
  };
}

async function driverFor({ protocol }: Agent): Promise<Driver> {
  switch (protocol) {
    case 'claude':
      return (await import('./drivers/claude.ts')).driveClaude;
    case 'codex':
      return (await import('./drivers/codex.ts')).driveCodex;
    case 'gemini':
      return (await import('./drivers/gemini.ts')).driveGemini;
    case 'opencode':
      return (await import('./drivers/opencode.ts')).driveOpencode;
    case 'acp':
      return (await import('./drivers/acp.ts')).driveAcp;
    case 'exec':
      return (await import('./drivers/exec.ts')).driveExec;
  }
}

/** Writes changes in order. Those that come while one is being written are written together. */
function sessionWriter({ registry }: Context, { id }: Session) {
  let writing: Promise<unknown> = Promise.resolve();
  let waiting: Partial<Session> | undefined;
  const write = () => {
    const changes = waiting;
    waiting = undefined;
    return registry.update((change) => change.patch('sessions', id, { ...changes })).catch(() => {});
  };
  return {
    stored: () => writing,
    store(changes: Partial<Session>) {
      if (!waiting) writing = writing.then(write);
      waiting = { ...waiting, ...changes };
    },
  };
}
