import { randomUUID } from 'node:crypto';
import { decide, type RunSettings } from '../../model/decision.ts';
import { CoppiceError, messageOf } from '../../model/errors.ts';
import type { RunResult, Session } from '../../model/session.ts';
import { isLocked, withLock } from '../../system/locks.ts';
import { type Agent, expectRunnable, loadAgent } from '../agents/agent.ts';
import { type Attempt, type Execution, execute } from '../agents/execute.ts';
import type { Context } from '../context.ts';
import { letGo, takeHold } from '../worktrees/take-hold.ts';
import { conclude } from './conclude.ts';
import { turnLock } from './list.ts';
import { Recorder } from './recorder.ts';
import { watchForStop } from './stop.ts';
import { prepareWorkplace } from './workplace.ts';

// The one pipeline behind a run, a session's turn and a card: prepare, hold, execute, conclude.

type TurnRequest = {
  prompt: string;
  runId?: string;
  /** The caller shows the result, so nobody else need be told of it. */
  watched?: boolean;
  /** For a run or a card: retry, then merge or clean up. Without it a turn's end only releases the lock. */
  settings?: RunSettings;
};

function agentOf(context: Context, { agentId, command }: Session): Agent {
  return loadAgent(context, { id: command && agentId === 'command' ? undefined : agentId, command });
}

/** Waits for the session's earlier turns, then takes this one. */
export function takeTurn(context: Context, session: Session, request: TurnRequest): Promise<RunResult> {
  const { prompt, runId = randomUUID() } = request;
  const lock = turnLock(context.layout, session);
  const recorder = new Recorder(context, session, runId);
  let isQueued = isLocked(lock);
  const lastStop = () => context.registry.get('sessions', session.id)?.stoppedRunId;
  const stopBefore = lastStop();
  // The queue is only in memory, so what was typed is written down before the wait.
  if (isQueued) recorder.add('system', `Queued: ${prompt}\n`);
  const begin = (signal: AbortSignal) => {
    if (isQueued && lastStop() !== stopBefore)
      throw new CoppiceError(
        'interrupted',
        'The turn before this one was stopped, so the message was not sent.',
      );
    isQueued = false;
    return recordTurn(context, session, { ...request, runId, recorder }, signal);
  };
  const onWait = () => context.notify('progress', 'Waiting for the turn before this one');
  const turn = (signal: AbortSignal) =>
    withLock(lock, () => begin(signal), { signal, onWait }).finally(() => {
      if (!isQueued) return;
      const errorMessage = 'A queued message was not sent.';
      recorder.add('system', `${errorMessage}\n`);
      recorder.end({ state: 'aborted', errorMessage });
    });
  return context.live.track(session.id, turn, context.signal);
}

/** Returns the run's id at once. How it goes is told in the transcript and by `chat` events. */
export function sendInBackground(context: Context, session: Session, prompt: string): string {
  expectRunnable(context, agentOf(context, session));
  const runId = randomUUID();
  takeTurn(detached(context), session, { prompt, runId }).catch(() => {});
  return runId;
}

/** For work that goes on after its call has been answered. */
export function detached(context: Context): Context {
  return { ...context, signal: undefined, notify: () => {} };
}

async function recordTurn(
  caller: Context,
  { id }: Session,
  request: TurnRequest & { runId: string; recorder: Recorder },
  outer: AbortSignal,
): Promise<RunResult> {
  const { runId, recorder } = request;
  const update = (changes: Partial<Session>) =>
    caller.registry.update((change) =>
      change.patch('sessions', id, { ...changes, updatedAt: caller.host.now() }),
    );
  const session = await update({ state: 'running', runId, reason: undefined, unseen: false });
  if (!session) throw new CoppiceError('not-found', `The session ${id} has been deleted.`);

  const { signal, unwatch } = watchForStop(caller.layout, runId, outer);
  const notify: Context['notify'] = (kind, text) => {
    if (kind !== 'progress') recorder.add('system', kind === 'output' ? text : `${text}\n`);
    caller.notify(kind, text);
  };
  const say: Execution['say'] = (role, text) => {
    recorder.add(role, text);
    caller.notify('output', text);
  };
  const finish = async ({ exit, outcome, reason }: Partial<RunResult>) => {
    unwatch();
    caller.live.withdrawQuestions(id);
    if (reason) recorder.add('system', `${reason}\n`);
    const state = signal.aborted ? 'stopped' : exit === 'error' ? 'failed' : 'idle';
    const unseen = !signal.aborted && !request.watched && outcome !== 'merged';
    const stopped = signal.aborted && { stoppedRunId: runId };
    await update({ state, runId: undefined, reason, unseen, ...stopped }).finally(() => {
      recorder.end(
        state === 'idle'
          ? { state: 'final' }
          : { state: signal.aborted ? 'aborted' : 'error', errorMessage: reason },
      );
    });
  };

  recorder.add('user', request.prompt || (session.command?.join(' ') ?? ''));
  const result = await runPipeline({ ...caller, signal, notify }, session, request, { signal, say }).catch(
    async (error) => {
      await finish({ exit: 'error', reason: messageOf(error) });
      throw error;
    },
  );
  await finish(result);
  return result;
}

async function runPipeline(
  context: Context,
  session: Session,
  { prompt, settings }: TurnRequest,
  io: Pick<Execution, 'signal' | 'say'>,
) {
  const agent = agentOf(context, session);
  const { entry, cwd } = await prepareWorkplace(context, session, agent);
  const hold = entry && (await takeHold(context, entry));
  let attempt: Attempt;
  let attempts = 0;
  try {
    for (;;) {
      attempt = await execute(context, { agent, session, entry, cwd, prompt, ...io });
      const facts = { exit: attempt.exit, attempts: ++attempts, stopped: io.signal.aborted, lossless: false };
      if (!settings || decide({ ...settings, ...facts }) !== 'retry') break;
      context.notify('info', `${attempt.reason}; trying again.`);
    }
  } finally {
    if (hold) await letGo(context, hold);
  }
  const exit = attempt.exit === 'retry' ? 'error' : attempt.exit;
  const result: RunResult = { ...attempt, exit, outcome: 'kept', attempts, sessionKey: session.id };
  return entry && settings
    ? conclude(context, entry, result, settings, commitMessage(session, prompt))
    : result;
}

function commitMessage({ label, command, agentId }: Session, prompt: string): string {
  const [firstLine = ''] = (label ?? (prompt.trim() || command?.join(' ')) ?? '')
    .replaceAll('\0', '')
    .split('\n');
  return [...firstLine].slice(0, 72).join('').trim() || `Work by ${agentId}`;
}
