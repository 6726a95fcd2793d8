import type { Session, Usage } from '../../model/session.ts';
import type { Context } from '../context.ts';
import type { Agent } from './agent.ts';
import { Conversation } from './conversation.ts';
import type { Driver, Outcome } from './driver.ts';
import type { Execution } from './execute.ts';
import { type Confine, launcher } from './launch.ts';
import { Narration } from './narration.ts';
import { type Denial, Permissions } from './permissions.ts';

export type Report = { outcome: Outcome; denied?: Denial[]; usage?: Usage };

/** Hands one attempt to the agent's driver, and gathers what came of it. */
export async function drive(context: Context, execution: Execution, confine: Confine): Promise<Report> {
  const { agent, session, entry, cwd, prompt, signal, summary, permissions: level, ask, tools } = execution;
  const driver = await driverFor(agent);
  if (signal.aborted) return { outcome: { kind: 'stopped' } };
  const root = entry?.path ?? cwd;
  const narration = new Narration(execution.say);
  const permissions = new Permissions({ level, root, cwd, ask, narration, signal });
  const { store, stored } = sessionWriter(context, session);
  const conversation = new Conversation({
    ...{ agentId: agent.id, prompt, summary, narration, store },
    stored: context.registry.get('sessions', session.id),
  });
  let tokens: Usage | undefined;
  const outcome = await driver({
    ...{ agent, cwd, root, signal, level, tools, conversation, narration, permissions },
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
      return (await import('./claude.ts')).driveClaude;
    case 'codex':
      return (await import('./codex.ts')).driveCodex;
    case 'gemini':
      return (await import('./gemini.ts')).driveGemini;
    case 'opencode':
      return (await import('./opencode.ts')).driveOpencode;
    case 'acp':
      return (await import('./acp.ts')).driveAcp;
    case 'exec':
      return (await import('./exec.ts')).driveExec;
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
