import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import PQueue from 'p-queue';
import { operationUnderWay } from '../../git/admin-folder.ts';
import { HEADS } from '../../git/refs.ts';
import { changedPaths, type Status } from '../../git/status.ts';
import { type Entry, toRecord } from '../../model/entry.ts';
import { describeError, hasCode } from '../../model/errors.ts';
import { DAY_MS } from '../../model/text.ts';
import type { RecordWithStatus, WorktreeStatus } from '../../model/worktree.ts';
import { StatusMemo } from '../../store/status-memo.ts';
import { lstat } from '../../system/files.ts';
import { onDisk } from '../../system/raw-path.ts';
import { divergenceInputs, divergenceOf, readTips, type Tips, targetTips } from '../branches/divergence.ts';
import { faultOf, remedyFor } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { lockOn } from '../core/leases.ts';
import { startedCommands } from './commands.ts';
import { countWork, MAX_FILES_LOOKED_AT } from './line-counts.ts';
import { lastSeenPullRequests } from './pull-request.ts';
import { changesReader } from './watched-changes.ts';

/** Shared by all callers, so that many clients cannot start many times as many git processes. */
const scans = new PQueue({ concurrency: Math.min(8, availableParallelism() * 2) });

const IF_IT_LASTS = 'Ask again. If this lasts, run "coppice doctor".';

/** One broken worktree never hides the rest. */
export async function withStatus(context: Context, entries: readonly Entry[]): Promise<RecordWithStatus[]> {
  const tipsByRepository = new Map<string, Promise<Tips>>();
  const tipsOf = ({ commonDir }: Entry) => {
    const tips = tipsByRepository.get(commonDir) ?? readTips(context, commonDir);
    tipsByRepository.set(commonDir, tips);
    return tips;
  };
  const pullRequestOf = lastSeenPullRequests(context);
  const changesOf = changesReader(context, tipsOf);
  const commands = await startedCommands(context.layout, entries);
  const statusOf = async (entry: Entry): Promise<WorktreeStatus> => {
    const { target, port, removedAt } = entry;
    if (removedAt !== undefined) {
      const expiresAt = removedAt + context.config.cleanup.snapshot_days * DAY_MS;
      return { state: 'removed', target, expiresAt, removalReason: entry.removal?.reason };
    }
    const known = {
      target,
      port,
      untrusted: entry.untrusted,
      lock: lockOn(context.layout, entry),
      pullRequest: pullRequestOf(entry),
      commands: commands.get(entry.id),
    };
    const fault = faultOf(entry);
    if (fault) {
      const state = fault.kind === 'folder' ? 'missing' : 'broken';
      return { state, problem: fault.message, remedy: remedyFor(fault), ...known };
    }
    try {
      return {
        ...(await scans.add(() => inspect(context, entry, Promise.all([changesOf(entry), tipsOf(entry)])), {
          signal: context.signal,
        })),
        ...known,
      };
    } catch (error) {
      if (hasCode(error, 'git-unusable') || context.signal?.aborted) throw error;
      const { message, hint = IF_IT_LASTS } = describeError(error);
      return { state: 'broken', problem: `its state could not be read. ${message}`, remedy: hint, ...known };
    }
  };
  return Promise.all(entries.map(async (entry) => ({ ...toRecord(entry), status: await statusOf(entry) })));
}

async function inspect(
  context: Context,
  entry: Entry,
  reading: Promise<[Status, Tips]>,
): Promise<WorktreeStatus> {
  const [status, tips] = await reading;
  const head = status.head ?? entry.baseCommit;
  const memo = new StatusMemo(context.layout, entry.id);
  const { fork, doubt, ...divergence } = await memo.recall(
    'standing',
    divergenceInputs(entry, head, tips),
    () => divergenceOf(context, entry, head, tips),
  );
  const lines = await countWork(context, entry, { status, fork, memo });
  memo.save();
  const changed = changedPaths(status);
  const touched = [
    join(entry.adminDir, 'logs/HEAD'),
    ...changed.slice(0, MAX_FILES_LOOKED_AT).map((path) => onDisk(entry.path, path)),
  ];
  const activeAt = Math.floor(
    Math.max(entry.lastActiveAt, ...touched.map((path) => lstat(path)?.mtimeMs ?? 0)),
  );
  return {
    state: changed.length > 0 ? 'dirty' : 'clean',
    headBranch: status.branch,
    operation: operationUnderWay(entry.adminDir),
    changes: {
      staged: status.staged.length,
      unstaged: status.unstaged.length,
      untracked: status.untracked.length,
      conflicted: status.conflicted.length,
      ...lines,
    },
    ...divergence,
    ...(doubt && { problem: `it is not known whether it was squash-merged. ${doubt}`, remedy: IF_IT_LASTS }),
    ...lostTarget(entry, tips),
    activeAt,
    expiresAt:
      entry.ownerKind === 'manual' ? undefined : activeAt + context.config.cleanup.idle_days * DAY_MS,
  };
}

/** With nothing left to compare with, "0 behind" would read as up to date. */
function lostTarget(entry: Entry, tips: Tips): Partial<WorktreeStatus> {
  const { target, targetCommit, name } = entry;
  if (!target || tips.has(HEADS + target)) return {};
  const remedy = `Bring that branch back, or name another: coppice merge ${name} --into BRANCH`;
  if (targetTips(entry, tips).length === 0)
    return { behind: undefined, problem: `its target, ${target}, no longer exists`, remedy };
  return targetCommit ? { problem: `its target, ${target}, is now only on a remote`, remedy } : {};
}
