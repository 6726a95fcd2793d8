import fs from 'node:fs';
import { readLock, removeLock, writeLock } from '../../git/admin-folder.ts';
import { isBusy } from '../../model/agent-report.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { AGENT_TERMINAL } from '../../model/terminal/terminal.ts';
import type { WorktreeLock } from '../../model/worktree.ts';
import { readReport } from '../../store/agent-reports.ts';
import type { Layout } from '../../store/layout.ts';
import { listTerminals } from '../../store/terminals.ts';
import { listFolder } from '../../system/files.ts';
import { isAlive } from '../../system/process-tree.ts';
import { isRegistered } from './checkout.ts';

// A run, shell or editor holds a worktree. Git's lock has room for one process, so each holder also has a file.

export const lockReasonFor = (pid: number) => `openclaw pid=${pid}`;

const pidIn = (reason: string | undefined) => Number(/^openclaw pid=(\d{1,9})$/.exec(reason ?? '')?.[1]);

/** Whatever protects the worktree from removal. A dead process's lock does not, nor a terminal that a removal may close. */
export function lockOn(layout: Layout, entry: Entry): WorktreeLock | undefined {
  const reason = isRegistered(entry) ? readLock(entry.adminDir) : undefined;
  if (reason !== undefined && Number.isNaN(pidIn(reason))) return { kind: 'foreign', reason };
  const living = [pidIn(reason), ...holdersOf(layout, entry)].filter(isAlive);
  if (living.length === 0) return undefined;
  const closable = listTerminals(layout, entry.id).filter(
    ({ name }) => name !== AGENT_TERMINAL || !busyAgent(layout, entry),
  );
  const pid = living.find((each) => !closable.some(({ lease }) => lease?.startsWith(`${entry.id}.${each}.`)));
  return pid === undefined ? undefined : { kind: 'run', reason: lockReasonFor(pid), pid };
}

/** What the worktree's live agent is doing, if it is running or waiting. */
export function busyAgent(layout: Layout, { id }: Entry) {
  const { report, isOpen } = readReport(layout, id);
  return isOpen && report && isBusy(report.state) ? report.state : undefined;
}

export function describeLock({ kind, reason, pid }: WorktreeLock): string {
  return kind === 'run' ? `in use by process ${pid} (${reason})` : `locked: ${reason || 'no reason given'}`;
}

export function expectUnlocked(layout: Layout, entry: Entry): void {
  const lock = lockOn(layout, entry);
  if (!lock) return;
  const agent = lock.kind === 'run' && busyAgent(layout, entry);
  if (agent)
    throw new CoppiceError(
      'locked',
      `The agent in "${entry.name}" is ${agent === 'waiting' ? 'waiting for you' : 'at work'}.`,
      `"coppice attach ${entry.name}" shows it, and "coppice session stop ${entry.name}" ends it.`,
    );
  const hint =
    lock.kind === 'run'
      ? 'Leave the shell or editor that is open there. If it is an agent, wait or use "coppice session stop".'
      : `If that is over: git worktree unlock ${entry.path}`;
  throw new CoppiceError('locked', `"${entry.name}" is ${describeLock(lock)}.`, hint);
}

export function hasDeadLock(entry: Entry): boolean {
  const pid = pidIn(isRegistered(entry) ? readLock(entry.adminDir) : undefined);
  return !Number.isNaN(pid) && !isAlive(pid);
}

/** Hands git's lock from a process that has let go, or died, to another holder if there is one. */
export function passOnLock(layout: Layout, entry: Entry, from?: number): void {
  if (!hasDeadLock(entry) && !(isRegistered(entry) && pidIn(readLock(entry.adminDir)) === from)) return;
  const next = holdersOf(layout, entry).find(isAlive);
  if (next === undefined) removeLock(entry.adminDir);
  else writeLock(entry.adminDir, lockReasonFor(next));
}

/** After a restart, the pid in an interrupted operation's lock may be that of a living stranger. */
export function releaseOperationLock(layout: Layout, entry: Entry): void {
  passOnLock(layout, entry, lockOn(layout, entry)?.pid);
}

export function deleteDeadLeases(layout: Layout): void {
  for (const name of listFolder(layout.leases())) {
    if (!isAlive(Number(name.split('.')[1]))) fs.rmSync(layout.leases(name), { force: true });
  }
}

function holdersOf(layout: Layout, { id }: Entry): number[] {
  return listFolder(layout.leases())
    .filter((name) => name.startsWith(`${id}.`))
    .map((name) => Number(name.split('.')[1]));
}
