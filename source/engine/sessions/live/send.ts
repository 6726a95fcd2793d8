import { setTimeout as sleep } from 'node:timers/promises';
import { isBusy, type TrackerRequest } from '../../../model/agent-report.ts';
import { CoppiceError, hasCode } from '../../../model/errors.ts';
import type { RunResult, Session, TerminalLaunch } from '../../../model/session.ts';
import { agentTerminal } from '../../../store/agent-reports.ts';
import { withRewindNotice } from '../../checkpoints/notice.ts';
import type { Context } from '../../core/context.ts';
import { nameOf } from '../attention.ts';
import { askTracker } from '../terminals/ask.ts';
import { catchUp } from './catch-up.ts';
import { reportOf } from './follow.ts';

const POLL_MS = 50;

type Message = { prompt: string; runId: string; onQueued(): void; onTaken(): void };

/** Has a prompt typed once the agent is idle, and waits until that turn ends or waits for a person. */
export async function sendToTerminal(
  context: Context,
  session: Session,
  launch: TerminalLaunch,
  message: Message,
): Promise<RunResult> {
  const { prompt, runId } = message;
  await reserve(context, session, launch, message);
  message.onTaken();
  // From here on the prompt is typed, whatever becomes of its sender.
  const own = { ...context, signal: undefined };
  await catchUp(own, session);
  const entry = context.registry.get('worktrees', launch.owner);
  const told = entry ? await withRewindNotice(own, entry, prompt, { isTyped: true }) : prompt;
  await ask(own, launch, { type: 'type', runId, prompt: told });
  const result = await outcomeOf(context, session, launch, runId);
  await catchUp(context, session);
  return { ...result, outcome: 'kept', attempts: 1, sessionKey: session.id };
}

async function reserve(
  context: Context,
  session: Session,
  launch: TerminalLaunch,
  { prompt, runId, onQueued }: Message,
) {
  const name = nameOf(session);
  for (let said: string | undefined; ; await pause(context)) {
    const { report, isOpen } = reportOf(context.layout, launch);
    if (!isOpen)
      throw new CoppiceError('interrupted', `The agent of "${name}" has ended, so the message was not sent.`);
    const state = report?.state ?? 'running';
    if (!isBusy(state) && (await ask(context, launch, { type: 'reserve', runId, prompt }))) return;
    if (said === state) continue;
    if (isBusy(state)) onQueued();
    said = state;
    if (state === 'waiting')
      context.notify('info', `Queued: ${name} is waiting for you. "coppice attach ${name}" shows why.`);
    else context.notify('progress', `Waiting until ${name} can take a prompt`);
  }
}

async function outcomeOf(
  context: Context,
  session: Session,
  launch: TerminalLaunch,
  runId: string,
): Promise<Pick<RunResult, 'exit' | 'reason'>> {
  const name = nameOf(session);
  for (; ; await pause(context)) {
    const { report, isOpen } = reportOf(context.layout, launch);
    const end = report?.events.find((event) => event.kind === 'end' && event.runId === runId);
    if (end?.kind === 'end') {
      if (end.screen) context.notify('output', `${end.screen}\n`);
      const reason = end.state === 'stopped' ? `${session.agentId} was stopped` : end.reason;
      return { exit: reason === undefined ? 'success' : 'error', reason };
    }
    if (!isOpen) return { exit: 'error', reason: 'Its terminal ended during the turn; its work is kept.' };
    if (report?.runId !== runId) return { exit: 'success' };
    if (report.state === 'waiting')
      return {
        exit: 'keep-alive',
        reason: `${name} is waiting for you. "coppice attach ${name}" shows why.`,
      };
  }
}

/** False too if the terminal has just ended. */
function ask({ layout }: Context, { owner }: TerminalLaunch, request: TrackerRequest): Promise<unknown> {
  return askTracker(layout, agentTerminal(owner), request).catch((error) => {
    if (hasCode(error, 'not-found')) return false;
    throw error;
  });
}

const pause = ({ signal }: Context) => sleep(POLL_MS, undefined, { signal });
