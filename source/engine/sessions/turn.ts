import { randomUUID } from 'node:crypto';
import { CoppiceError, messageOf } from '../../model/errors.ts';
import { addUsage, isLiveSession, type RunResult, type Session } from '../../model/session.ts';
import { Transcript } from '../../store/transcript.ts';
import { isLocked, withLock } from '../../system/locks.ts';
import { expectRunnable } from '../agents/agent.ts';
import type { Context } from '../core/context.ts';
import { nameOf, newsOf, tell } from './attention.ts';
import { continueHeadless } from './live/conversation.ts';
import { followReports } from './live/follow.ts';
import { sendToTerminal } from './live/send.ts';
import { agentOf, type Job, runPipeline } from './pipeline.ts';
import { expectPromptable } from './reach.ts';
import { Recorder } from './recorder.ts';
import { watchForStop } from './stop.ts';
import { markSent, turnLock } from './turn-locks.ts';

type TurnRequest = Pick<Job, 'prompt' | 'settings'> & {
  runId?: string;
  /** The caller shows the result, so nobody else need be told of it. */
  watched?: boolean;
};

/** Waits for the session's earlier turns, then takes this one. */
export function takeTurn(context: Context, session: Session, request: TurnRequest): Promise<RunResult> {
  const { prompt, runId = randomUUID() } = request;
  expectPromptable(context, session);
  const lock = turnLock(context.layout, session);
  const recorder = new Recorder(context, session, runId);
  const unmark = markSent(context.layout, session, runId);
  // The events of a live agent's turn come from its transcript.
  if (!isLiveSession(session)) context.live.ownRuns.add(runId);
  let isQueued = isLocked(lock);
  const lastStop = () => context.registry.get('sessions', session.id)?.stoppedRunId;
  const stopBefore = lastStop();
  // The queue is only in memory, so what was typed is written down before the wait.
  const noteQueued = () => recorder.add('system', `Queued: ${prompt}\n`);
  if (isQueued) noteQueued();
  const wasLive = isQueued && isLiveSession(session);
  const begin = async (signal: AbortSignal) => {
    await followReports(context);
    const current = context.registry.get('sessions', session.id) ?? session;
    if (current.terminal && (wasLive || isLiveSession(current))) {
      expectPromptable(context, current);
      if (request.settings)
        throw new CoppiceError(
          'locked',
          `The agent of "${nameOf(current)}" is open in a terminal.`,
          'Stop its session first.',
        );
      const onQueued = () => {
        if (!isQueued) noteQueued();
        isQueued = true;
      };
      const onTaken = () => {
        isQueued = false;
        recorder.save();
      };
      return sendToTerminal({ ...context, signal }, current, current.terminal, {
        prompt,
        runId,
        onQueued,
        onTaken,
      });
    }
    if (isQueued && lastStop() !== stopBefore)
      throw new CoppiceError(
        'interrupted',
        'The turn before this one was stopped, so the message was not sent.',
      );
    isQueued = false;
    await continueHeadless(context, session, () => agentOf(context, session));
    return recordTurn(context, session, { ...request, runId, recorder }, signal);
  };
  const onWait = () => context.notify('progress', 'Waiting for the turn before this one');
  const turn = (signal: AbortSignal) =>
    withLock(lock, () => begin(signal), { signal, onWait }).finally(() => {
      if (isQueued) {
        const errorMessage = 'A queued message was not sent.';
        recorder.add('system', `${errorMessage}\n`);
        recorder.save();
        recorder.end({ state: 'aborted', errorMessage });
      }
      unmark();
      context.live.ownRuns.delete(runId);
    });
  return context.live.track(session.id, turn, context.signal);
}

/** Returns the run's id at once. How it goes is told in the transcript and by `chat` events. */
export function sendInBackground(context: Context, session: Session, prompt: string): string {
  expectPromptable(context, session);
  if (!isLiveSession(session)) expectRunnable(context, agentOf(context, session));
  const runId = randomUUID();
  takeTurn(detached(context), session, { prompt, runId }).catch((error) =>
    context.debug.failure(`A turn of ${session.id}`, error),
  );
  return runId;
}

/** For work that goes on after its call has been answered. */
export function detached(context: Context): Context {
  const asking = context.asking === 'caller' ? 'ui' : context.asking;
  return { ...context, signal: undefined, notify: () => {}, asking };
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
  const session = await update({
    state: 'running',
    runId,
    reason: undefined,
    unseen: false,
    turns: (caller.registry.get('sessions', id)?.turns ?? 0) + 1,
    requests: undefined,
  });
  if (!session) throw new CoppiceError('not-found', `The session ${id} has been deleted.`);

  const { signal, unwatch } = watchForStop(caller.layout, runId, outer);
  const notify: Context['notify'] = (kind, text) => {
    if (kind !== 'progress') recorder.add('system', kind === 'output' ? text : `${text}\n`);
    caller.notify(kind, text);
  };
  const say: Job['say'] = (role, text) => {
    recorder.add(role, text);
    caller.notify('output', text);
  };
  const finish = async ({ exit, outcome, reason, usage, denied }: Partial<RunResult>) => {
    unwatch();
    if (reason) recorder.add('system', `${reason}\n`);
    recorder.save();
    const state = signal.aborted ? 'stopped' : exit === 'error' ? 'failed' : 'idle';
    // A script's failure has been seen by nobody.
    const wasShown =
      request.watched &&
      !caller.gone?.aborted &&
      (caller.asking === 'caller' || (state === 'idle' && !denied));
    const unseen = !signal.aborted && !wasShown && outcome !== 'merged';
    const stopped = signal.aborted && { stoppedRunId: runId };
    const total = addUsage(session.usage, usage);
    await update({ state, runId: undefined, reason, unseen, usage: total, ...stopped }).finally(() => {
      recorder.end(
        state === 'idle'
          ? { state: 'final' }
          : { state: signal.aborted ? 'aborted' : 'error', errorMessage: reason },
      );
    });
    if (unseen && !caller.live.watched.has(id))
      tell(caller, newsOf(session, state === 'failed' ? 'failed' : 'finished', reason));
  };

  keepEndingOfKilledTurn(caller, session);
  recorder.add('user', request.prompt || (session.command?.join(' ') ?? ''));
  const result = await runPipeline({ ...caller, signal, notify }, session, { ...request, signal, say }).catch(
    async (error) => {
      await finish({ exit: 'error', reason: messageOf(error) });
      throw error;
    },
  );
  if (result.exit === 'error' && !signal.aborted)
    await caller.debug.failure(`A turn of ${id}`, new Error(result.reason));
  await finish(result);
  return result;
}

function keepEndingOfKilledTurn({ layout }: Context, { sessionId }: Session): void {
  try {
    new Transcript(layout, sessionId).keepEnding();
  } catch {
    // On a full disk it stays where it is, and is still read.
  }
}
