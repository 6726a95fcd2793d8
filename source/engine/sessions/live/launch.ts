import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { dirname } from 'node:path';
import type { TrackerSpec } from '../../../model/agent-report.ts';
import { CoppiceError, messageOf } from '../../../model/errors.ts';
import { isLiveSession, type Session, type TerminalLaunch } from '../../../model/session.ts';
import type { Size } from '../../../model/terminal/terminal.ts';
import { agentTerminal, reportFile } from '../../../store/agent-reports.ts';
import { tryLock, withLock } from '../../../system/locks.ts';
import { outsideAnyTree } from '../../../system/process.ts';
import { type Agent, expectRunnable, inTerminal } from '../../agents/agent.ts';
import type { Tools } from '../../agents/drivers/driver.ts';
import { agentCommand, type Confine } from '../../agents/launch.ts';
import { screenRulesOf, terminalCommand } from '../../agents/terminal/command.ts';
import { turnFiles } from '../../agents/tool-calls.ts';
import { prepareTools } from '../../agents/tool-socket.ts';
import { withRewindNotice } from '../../checkpoints/notice.ts';
import { beginTurn } from '../../checkpoints/turns.ts';
import type { Context } from '../../core/context.ts';
import { nameOf } from '../attention.ts';
import { agentOf } from '../pipeline.ts';
import { closeTerminal } from '../terminals/close.ts';
import { openTerminal } from '../terminals/open.ts';
import { turnLock } from '../turn-locks.ts';
import { prepareWorkingFolder, type WorkingFolder } from '../working-folder.ts';
import { catchUp, catchUpLocked, transcriber } from './catch-up.ts';
import { lastConversation, queryOf } from './conversation.ts';
import { followReports, launchLock } from './follow.ts';

type Wishes = { prompt?: string; size?: Size };
type Plan = Wishes & WorkingFolder & { session: Session; agent: Agent; tools: Tools; owner: string };

/** Runs the session's agent in a terminal, in its last conversation, unless it is there already. */
export async function launchAgent(
  context: Context,
  seen: Session,
  wishes: Wishes,
): Promise<{ runId?: string }> {
  const { layout, registry, signal } = context;
  await expectNoOtherAgent(context, seen);
  const launch = async () => {
    await catchUpLocked(context, seen);
    const session = registry.get('sessions', seen.id);
    if (!session) throw new CoppiceError('not-found', `The session ${seen.id} has been deleted.`);
    if (isLiveSession(session)) return {};
    const release = tryLock(turnLock(layout, session));
    if (!release) throw inHeadlessTurn(nameOf(session));
    return prepare(context, session, wishes).finally(release);
  };
  return withLock(launchLock(layout, seen), launch, { signal });
}

async function prepare(context: Context, session: Session, wishes: Wishes) {
  const headless = agentOf(context, session);
  const agent = session.command ? undefined : inTerminal(headless);
  if (!agent)
    throw new CoppiceError(
      'refused',
      `The agent "${headless.id}" runs only headless.`,
      'Give it an "interactive" command in its agent.toml.',
    );
  expectRunnable(context, agent);
  const folder = await prepareWorkingFolder(context, session, agent);
  const tools = prepareTools(context);
  const plan = { ...wishes, ...folder, session, agent, tools, owner: folder.entry?.id ?? session.sessionId };
  const inSandbox = async () =>
    (await import('../../agents/sandbox/sandbox.ts')).withSandbox(
      context,
      { ...plan, isLive: true },
      (confine) => start(context, plan, confine),
    );
  await closeTerminal(context, agentTerminal(plan.owner));
  return (agent.sandbox ? inSandbox() : start(context, plan, (command) => command)).catch((error) => {
    fs.rmSync(dirname(tools.configFile), { recursive: true, force: true });
    throw error;
  });
}

async function start(context: Context, plan: Plan, confine: Confine) {
  const { session, agent, entry, cwd, tools, owner, size } = plan;
  const prompt =
    entry && plan.prompt
      ? await withRewindNotice(context, entry, plan.prompt, { isTyped: true })
      : plan.prompt;
  const { layout, host, registry } = context;
  const last = await lastConversation(context, session, agent);
  const {
    words,
    env,
    mustType,
    conversation = last.conversation,
    isResumed,
  } = await terminalCommand(agent, {
    ...{
      cwd,
      root: entry?.path ?? cwd,
      sourceRoot: entry?.sourceRoot ?? cwd,
      env: host.env,
      home: host.home,
    },
    ...{
      tools,
      prompt,
      conversation: last.conversation,
      permissions: session.permissions ?? agent.permissions,
    },
    query: queryOf(context, session, agent, cwd),
  });
  if (isResumed === false && session.turns)
    context.notify('warning', `${agent.id} has no conversation to resume here, and begins a new one.`);
  const own = agentCommand(context, { ...plan, agent: { ...agent, command: words } }, tools);
  const command = confine({ ...own, env: { ...own.env, ...env } });

  const runId = prompt === undefined ? undefined : randomUUID();
  const terminal: TerminalLaunch = {
    ...{ id: randomUUID(), owner, cwd, toolsFolder: dirname(tools.configFile), openedAt: host.now() },
    ...{ turns: 0, noted: 0, told: 0, recorded: 0 },
  };
  const spec: TrackerSpec = {
    launch: terminal.id,
    agentId: agent.id,
    reportFile: reportFile(layout, owner),
    rules: screenRulesOf(agent),
    first: runId ? { runId, prompt: mustType ? prompt : undefined } : undefined,
    coppice: {
      words: host.self,
      key: session.id,
      env: outsideAnyTree({ ...host.env, COPPICE_STATE_DIR: layout.root }),
    },
    toolSocket: turnFiles(tools.configFile).socket,
    hasCheckpoints: entry !== undefined,
  };
  const update = (changes: Partial<Session>) =>
    registry.update((change) => change.patch('sessions', session.id, { ...changes, updatedAt: host.now() }));
  fs.rmSync(spec.reportFile, { force: true });
  await update({
    ...last,
    conversation,
    terminal,
    runId,
    state: runId ? 'running' : 'idle',
    reason: undefined,
    unseen: false,
  });
  try {
    if (plan.prompt !== undefined)
      transcriber(context, session, { at: host.now(), runId })('user', plan.prompt);
    if (entry && runId) await beginTurn(context, entry, { prompt: plan.prompt });
    await openTerminal(context, { ...agentTerminal(owner), command, size, worktree: entry, agent: spec });
  } catch (error) {
    await update({
      terminal: { ...terminal, closedAt: host.now() },
      state: 'failed',
      runId: undefined,
      reason: messageOf(error),
    });
    throw error;
  }
  return { runId };
}

/** A worktree has one terminal for an agent, and its report must have been taken before the next one's replaces it. */
async function expectNoOtherAgent(context: Context, { id, worktree }: Session): Promise<void> {
  await followReports(context);
  const others = context.registry
    .read()
    .sessions.filter((other) => other.id !== id && worktree && other.terminal?.owner === worktree.id);
  const live = others.find(isLiveSession);
  if (live)
    throw new CoppiceError(
      'taken',
      `Another session's agent is open in "${worktree?.name}".`,
      `"coppice session stop ${live.id}" ends it.`,
    );
  for (const other of others) await catchUp(context, other);
}

const inHeadlessTurn = (name: string) =>
  new CoppiceError(
    'locked',
    `"${name}" is in a headless turn, which has no terminal.`,
    `Attach after "coppice wait ${name}" or "coppice session stop ${name}".`,
  );
