import { describePullRequest, pullRequestCell } from '../model/pull-request-text.ts';
import { commandCell, describeCommand } from '../model/started-command.ts';
import {
  ago,
  aheadBehind,
  dueIn,
  lineCounts,
  REMOVAL_REASONS,
  repositoryName,
  stateWord,
} from '../model/status-text.ts';
import { count, formatSize, formatSpan, printable, printableLine, someOf } from '../model/text.ts';
import {
  ownerKind,
  type RecordWithDetails,
  type RecordWithStatus,
  type WorktreeRecord,
  type WorktreeStatus,
} from '../model/worktree.ts';
import {
  absolute,
  absoluteIfGiven,
  currentFolder,
  oneOf,
  shellFolder,
  worktreeReference,
} from './arguments.ts';
import { columns, columnsThatFit } from './columns.ts';
import type { Handler } from './command.ts';
import { printsToTerminal } from './output.ts';

export const list: Handler = async ({ flags, call, host }) => {
  const filter = {
    repoRoot: absoluteIfGiven(flags.repo),
    ownerKind: flags.owner === undefined ? undefined : oneOf('--owner', flags.owner, ownerKind.options),
  };
  if (!flags.status) {
    const json = await call('worktrees.list', filter);
    return { json, text: () => describeList(json.worktrees, host.now()) };
  }
  const { worktrees, unmanaged } = await call('worktrees.status', { ...filter, nearby: currentFolder() });
  const others = `\n\nNot managed by Coppice ("coppice adopt PATH" takes one over):\n`;
  const text = async () =>
    (await describeList(worktrees, host.now())) +
    describeProblems(worktrees) +
    (unmanaged.length > 0
      ? others + (await columns(unmanaged.map(({ path, branch }) => ['', path, branch ?? '(detached)'])))
      : '');
  return { json: { worktrees, ...(unmanaged.length > 0 && { unmanaged }) }, text };
};

/** Each is left out while no worktree has anything for it. */
const OCCASIONAL_COLUMNS: [string, (status: WorktreeStatus, now: number) => string][] = [
  ['PR', (status, now) => pullRequestCell(status, now).text],
  ['COMMANDS', ({ commands = [] }) => commands.map(commandCell).join(' ')],
];

const LEAST_NEEDED = ['OWNER', 'BRANCH', 'REPO', 'IDLE'];

function describeList(worktrees: (WorktreeRecord & { status?: WorktreeStatus })[], now: number) {
  if (worktrees.length === 0) return 'No worktrees yet. "coppice create" makes one.';
  const detailed = worktrees.some(({ status }) => status);
  const extra = OCCASIONAL_COLUMNS.filter(([, cell]) =>
    worktrees.some(({ status }) => status && cell(status, now)),
  );
  const header = [
    'ID',
    'NAME',
    'REPO',
    'OWNER',
    'STATE',
    ...(detailed ? ['CHANGES', '↑↓'] : []),
    ...extra.map(([title]) => title),
    'IDLE',
    'BRANCH',
  ];
  const rows = worktrees.map(({ id, name, repoRoot, ownerKind, removedAt, lastActiveAt, branch, status }) => [
    id.slice(0, 8),
    name,
    repositoryName(repoRoot),
    ownerKind,
    ...(status
      ? [
          stateWord(status),
          lineCounts(status),
          aheadBehind(status),
          ...extra.map(([, cell]) => cell(status, now)),
        ]
      : [removedAt ? 'removed' : 'live']),
    formatSpan(now - (removedAt ?? status?.activeAt ?? lastActiveAt)),
    status?.headBranch ?? branch,
  ]);
  return columnsThatFit([header, ...rows], LEAST_NEEDED);
}

function describeProblems(worktrees: RecordWithStatus[]): string {
  const notes = worktrees.flatMap(({ name, status: { problem, remedy } }) =>
    problem ? [`${name}: ${problem}`, ...(remedy ? [`  ${remedy}`] : [])] : [],
  );
  return notes.length > 0 ? `\n\n${printable(notes.join('\n'))}` : '';
}

export const show: Handler = async ({ args, call, host }) => {
  const json = await call('worktrees.show', { id: worktreeReference(args[0]) });
  return { json, text: () => columns(describeDetails(json, host.now())) };
};

function describeDetails({ status, ...record }: RecordWithDetails, now: number): string[][] {
  const { changes, kept = [], dropped = [], atStake = [], expiresAt, sizeBytes, removalReason } = status;
  const rows: [string, string | number | false | undefined][] = [
    ['Name', record.name],
    ['Id', record.id],
    ['Owner', [record.ownerKind, record.ownerId].filter(Boolean).join(' ')],
    ['Repository', record.repoRoot],
    ['Path', record.path],
    [
      'Branch',
      `${record.branch} from ${record.baseRef}${status.target ? `, to merge into ${status.target}` : ''}`,
    ],
    ['HEAD', changes && status.headBranch !== record.branch && (status.headBranch ?? 'detached')],
    ['State', [stateWord(status), status.problem, status.lock?.reason].filter(Boolean).join(': ')],
    ['Next step', status.remedy],
    ['Changes', [lineCounts(status), aheadBehind(status)].filter(Boolean).join('  ')],
    ['At stake', status.lossless ? 'nothing' : atStake.join('; ')],
    ['PR', status.pullRequest && describePullRequest(status.pullRequest, now)],
    ['Port', status.port],
    ['Commands', status.commands?.map(describeCommand).join('; ')],
    ['Created', ago(record.createdAt, now)],
    [
      'Removed',
      record.removedAt && `${ago(record.removedAt, now)} (${REMOVAL_REASONS[removalReason ?? 'requested']})`,
    ],
    ['Snapshot', record.snapshotRef],
    [
      'Kept aside',
      kept.length > 0 && `${count(status.keptCount ?? 0, 'item')}: ${someOf(kept.map(({ path }) => path))}`,
    ],
    ['Dropped', someOf(dropped)],
    ['Expires', expiresAt && dueIn(expiresAt, now)],
    ['Size', sizeBytes !== undefined && formatSize(sizeBytes)],
  ];
  return rows.filter(([, value]) => value).map(([label, value]) => [label, String(value)]);
}

export const path: Handler = async ({ args, call, host }) => {
  const { id, path } =
    args[0] === '-'
      ? { id: undefined, ...(await call('project.source', { folder: shellFolder(host.env) ?? absolute() })) }
      : await call('worktrees.get', { id: worktreeReference(args[0]), live: true });
  return { json: { id, path }, text: () => (printsToTerminal() ? printableLine(path) : `${path}\n`) };
};

export const branches: Handler = async ({ args, call }) => {
  const json = await call('worktrees.branches', { repoRoot: absolute(args[0]) });
  const notes = (name: string) =>
    [name === json.defaultBranch && 'default', name === json.headBranch && 'checked out'].filter(Boolean);
  return {
    json,
    text: () => columns(json.branches.map(({ name, kind }) => [name, kind, notes(name).join(', ')])),
  };
};
