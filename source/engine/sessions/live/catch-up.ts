import fs from 'node:fs';
import type { AgentEvent } from '../../../model/agent-report.ts';
import { type Entry, isLive } from '../../../model/entry.ts';
import { messageOf } from '../../../model/errors.ts';
import type { Session, TerminalLaunch, TranscriptItem } from '../../../model/session.ts';
import { agentTerminal } from '../../../store/agent-reports.ts';
import { findTerminal } from '../../../store/terminals.ts';
import { Transcript } from '../../../store/transcript.ts';
import { withLock } from '../../../system/locks.ts';
import { recoverSandboxes, takeWorkSoFar } from '../../agents/sandbox/git.ts';
import { tellOfRewind } from '../../checkpoints/notice.ts';
import { beginTurn, endTurn, joinTurn, prepareTurn } from '../../checkpoints/turns.ts';
import type { Context } from '../../core/context.ts';
import { markActive, releaseLease } from '../../core/take-lease.ts';
import { newsOf, tellOutside } from '../attention.ts';
import { askTracker } from '../terminals/ask.ts';
import { followReports, launchLock, reportOf } from './follow.ts';

type Key = Pick<Session, 'id'>;

/** What a holder has done for it when its agent begins, waits, finishes or ends. */
export async function takeReport(context: Context, key: Key): Promise<void> {
  await followReports(context);
  const news = await context.registry.update((change) => {
    const session = change.get('sessions', key.id);
    const launch = session?.terminal;
    const events = launch ? eventsAfter(context, launch, launch.told) : [];
    const told = events.findLast(({ kind }) => kind === 'tell')?.number;
    if (!launch || told === undefined) return [];
    change.patch('sessions', key.id, { terminal: { ...launch, told } });
    return events.flatMap((each) => (each.kind === 'tell' ? newsOf(session, each.event, each.text) : []));
  });
  for (const each of news) tellOutside(context, each);
  await catchUp(context, key);
}

/** Gives the turns that a terminal has reported their checkpoints and their transcript. Any process may, at any time. */
export async function catchUp(context: Context, key: Key): Promise<void> {
  const launch = context.registry.get('sessions', key.id)?.terminal;
  if (!launch || launch.isOver) return;
  await withLock(launchLock(context.layout, key), () => catchUpLocked(context, key), {
    signal: context.signal,
  });
}

/** So that a worktree's turns are all in its list. The caller holds no lock. */
export async function catchUpIn(context: Context, entry: Entry): Promise<Entry> {
  for (const session of context.registry.read().sessions)
    if (session.terminal?.owner === entry.id) await catchUp(context, session);
  return entry;
}

export async function catchUpLocked(caller: Context, { id }: Key): Promise<void> {
  const { registry } = caller;
  await followReports(caller, id);
  const session = registry.get('sessions', id);
  const launch = session?.terminal;
  if (!launch || launch.isOver) return;
  const note = (changes: Partial<TerminalLaunch>) =>
    registry.update((change) => {
      const terminal = change.get('sessions', id)?.terminal;
      if (terminal?.id === launch.id) change.patch('sessions', id, { terminal: { ...terminal, ...changes } });
    });
  const known = registry.get('worktrees', launch.owner);
  const entry = known && isLive(known) ? known : undefined;
  const events = eventsAfter(caller, launch, launch.recorded);
  for (const event of events) {
    if (event.kind === 'tell') continue;
    const say = transcriber(caller, session, event);
    const notify: Context['notify'] = (kind, text) => kind === 'warning' && say('system', `${text}\n`);
    const context = { ...caller, signal: undefined, notify };
    await record(context, entry, event, say);
    const isOver = events.some(({ kind, number }) => kind === 'end' && number > event.number);
    if (entry) await checkpoint(context, entry, event, isOver);
    await note({ recorded: event.number });
  }
  if (launch.closedAt === undefined) return;
  await clearUp(caller, launch, entry);
  // Its holder may have died during a turn, or never have started.
  if (entry && ['interrupted', 'failed'].includes(session.state)) await endTurn(caller, entry);
  await note({ isOver: true });
}

/** Once its turn `isOver`, the present is no longer what an event saw. */
async function checkpoint(context: Context, entry: Entry, event: AgentEvent, isOver: boolean): Promise<void> {
  if (event.kind === 'end') return endTurn(context, entry);
  if (event.kind === 'begin') {
    const prompt = event.prompt ?? event.submitted?.line;
    if (!event.submitted && !isOver) return beginTurn(context, entry, { prompt });
    return joinTurn(context, entry, prompt, event.submitted ? 'prepared' : 'last');
  }
  if (event.kind !== 'submit' || isOver) return;
  await prepareTurn(context, entry);
  const append = (notice: string) =>
    askTracker(context.layout, agentTerminal(entry.id), { type: 'append', runId: '', prompt: ` ${notice}` });
  if (event.isPrompt) await tellOfRewind(context, entry, append);
}

async function record(
  context: Context,
  entry: Entry | undefined,
  event: Exclude<AgentEvent, { kind: 'tell' }>,
  say: ReturnType<typeof transcriber>,
) {
  if (event.kind === 'submit') return;
  if (event.kind === 'begin') {
    if (event.prompt === undefined) say('system', 'A turn was begun in its terminal.\n');
    else say('user', event.prompt);
  } else {
    if (entry)
      await takeWorkSoFar(context, entry).catch((error) => context.notify('warning', messageOf(error)));
    if (event.screen) say('agent', `${event.screen}\n`);
    if (event.reason) say('system', `${event.reason}\n`);
  }
  if (entry) await markActive(context, entry);
}

async function clearUp(context: Context, { owner, toolsFolder }: TerminalLaunch, entry: Entry | undefined) {
  if (toolsFolder) fs.rmSync(toolsFolder, { recursive: true, force: true });
  await recoverSandboxes(context);
  const { lease } = findTerminal(context.layout, agentTerminal(owner)) ?? {};
  if (lease && entry) await releaseLease(context, lease);
}

export function transcriber(
  { layout }: Context,
  { sessionId }: Session,
  { at, runId = '' }: { at: number; runId?: string },
) {
  return (role: TranscriptItem['role'], text: string): void => {
    try {
      new Transcript(layout, sessionId).append({ at, runId, role, text });
    } catch {
      // A full disk costs the transcript, not the turn.
    }
  };
}

const eventsAfter = ({ layout }: Context, launch: TerminalLaunch, last: number) =>
  reportOf(layout, launch).report?.events.filter(({ number }) => number > last) ?? [];
