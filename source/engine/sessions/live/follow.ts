import { type AgentReport, isBusy } from '../../../model/agent-report.ts';
import { isLiveSession, type Session, type TerminalLaunch } from '../../../model/session.ts';
import { readReport } from '../../../store/agent-reports.ts';
import type { Layout } from '../../../store/layout.ts';
import { isLocked } from '../../../system/locks.ts';
import type { Context } from '../../core/context.ts';
import { lockFile } from '../../core/locks.ts';
import { newsOf, tellUis } from '../attention.ts';

type Follower = Pick<Context, 'layout' | 'registry'> & { host: Pick<Context['host'], 'now'> };

/** Held while a session's terminal is opened, and while its checkpoints are taken. It comes after the turn's lock. */
export const launchLock = (layout: Layout, { id }: Pick<Session, 'id'>) => lockFile(layout, 'launch', id);

/** The holder's report, if it is about this launch. */
export function reportOf(
  layout: Layout,
  { id, owner }: TerminalLaunch,
): { report?: AgentReport; isOpen: boolean } {
  const { report, isOpen } = readReport(layout, owner);
  return report && report.launch !== id ? { isOpen: false } : { report, isOpen };
}

/**
 * Brings what the holders of live agents have reported into their sessions' records, and tells the UIs. Any process
 * may, at any time. `holding` is the session whose launch lock the caller has.
 */
export async function followReports(context: Follower, holding?: string): Promise<void> {
  const { registry, layout } = context;
  const newsFor = (session: Session) => updateOf(context, session, holding);
  if (!registry.read().sessions.some(newsFor)) return;
  const told = await registry.update((change) =>
    change.data.sessions.flatMap((session) => {
      const update = newsFor(session);
      if (update) change.put('sessions', update.session);
      return update?.news ?? [];
    }),
  );
  for (const news of told) tellUis(layout, news);
}

function updateOf({ layout, host }: Follower, session: Session, holding: string | undefined) {
  const launch = session.terminal;
  if (!launch || !isLiveSession(session)) return undefined;
  const isOpening = launch.noted === 0 && holding !== session.id && isLocked(launchLock(layout, session));
  const { report, isOpen } = reportOf(layout, launch);
  if (report ? isOpen && report.number <= launch.noted : isOpen || isOpening) return undefined;
  const noted = report ? withReport(session, launch, report) : { ...session, terminal: launch };
  const now = host.now();
  const news = (report?.events ?? []).flatMap((each) =>
    each.kind === 'tell' && each.number > launch.noted ? newsOf(session, each.event, each.text) : [],
  );
  return { session: { ...(isOpen ? noted : closed(noted, now)), updatedAt: now }, news };
}

type Noted = Session & { terminal: TerminalLaunch };

function withReport(session: Session, launch: TerminalLaunch, report: AgentReport): Noted {
  const { state, reason, runId, unseenAt, number, turns } = report;
  return {
    ...session,
    state: state === 'waiting' ? 'running' : state,
    reason,
    runId,
    unseen: unseenAt !== undefined && (unseenAt > launch.noted || session.unseen),
    turns: (session.turns ?? 0) + turns - launch.turns,
    terminal: { ...launch, noted: number, turns, isWaiting: state === 'waiting' || undefined },
  };
}

function closed(session: Noted, closedAt: number): Session {
  const terminal = { ...session.terminal, closedAt, isWaiting: undefined };
  if (!isBusy(session.state)) return { ...session, terminal };
  const reason = 'Its terminal ended during the turn; its work is kept.';
  return { ...session, terminal, state: 'interrupted', runId: undefined, unseen: true, reason };
}
