import { CoppiceError } from '../model/errors.ts';
import { count, formatSize, printable, printableLine } from '../model/text.ts';
import type { WorktreeRecord } from '../model/worktree.ts';
import { absolute, worktreeReference } from './arguments.ts';
import { type Handler, type Report, usageError } from './command.ts';

export function reportPath(verb: string, record: WorktreeRecord): Report {
  return {
    json: record,
    text: () => `${verb} ${record.name} on ${printableLine(record.branch)}\n${printableLine(record.path)}`,
  };
}

export const create: Handler = async ({ args, flags, call }) =>
  reportPath(
    'Ready:',
    await call('worktrees.create', {
      repoRoot: absolute(args[0]),
      name: flags.name,
      baseRef: flags['base-ref'],
      branch: flags.branch,
      takeChanges: flags['take-changes'],
    }),
  );

export const adopt: Handler = async ({ args, flags, call }) =>
  reportPath('Adopted', await call('worktrees.adopt', { path: absolute(args[0]), name: flags.name }));

export const restore: Handler = async ({ args, flags, call }) => {
  const json = await call('worktrees.restore', { id: worktreeReference(args[0]), name: flags.name });
  // The record's branch need not be the one that HEAD is on.
  return { json, text: () => `Restored ${json.name}\n${printableLine(json.path)}` };
};

export const remove: Handler = async ({ args, flags, call, connect }) => {
  if (flags.force && flags['if-lossless'])
    throw usageError('--force and --if-lossless exclude each other.', 'remove');
  const { id, name } = await call('worktrees.get', { id: worktreeReference(args[0]), live: true });
  const json = await call('worktrees.remove', {
    id,
    force: flags.force,
    ifLossless: flags['if-lossless'],
    details: true,
  });
  if (!json.removed) {
    const message = `"${name}" was not removed, because its snapshot failed: ${json.snapshotError}`;
    throw new CoppiceError(
      'snapshot-failed',
      message,
      'Mend the cause, or use --force to remove it without a snapshot.',
      json,
    );
  }
  const size =
    json.keptBytes === undefined ? '' : ` Its snapshot keeps ${formatSize(json.keptBytes)} on disk.`;
  const less = (await connect()).restoresExactly
    ? ''
    : ", with staged changes unstaged and without ignored files: OpenClaw's gateway keeps only those that it copied in";
  const text = json.snapshotError
    ? `Removed ${name} without a snapshot: ${printable(json.snapshotError)}`
    : `Removed ${name}.${size} "coppice restore ${id.slice(0, 8)}" brings it back${less}.`;
  return { json, text: () => text };
};

export const purge: Handler = async ({ args, call }) => {
  const json = await call('worktrees.purge', { id: worktreeReference(args[0]) });
  if (!json.purged)
    throw new CoppiceError(
      'refused',
      'It was restored and removed again meanwhile; the newer snapshot is kept.',
    );
  return { json, text: () => `Dropped the snapshot ${json.id}.` };
};

export const gc: Handler = async ({ flags, call }) => {
  const dryRun = flags['dry-run'];
  const names = new Map((await call('worktrees.list', {})).worktrees.map(({ id, name }) => [id, name]));
  const json = await call('worktrees.gc', { dryRun, details: true });
  const lines = [
    ...json.removed.map(
      (id) =>
        `${dryRun ? 'Would remove' : 'Removed'} ${names.get(id) ?? id}, which is idle; it stays restorable.`,
    ),
    ...(json.pruned ?? []).map(
      (id) => `${dryRun ? 'Would drop' : 'Dropped'} the expired snapshot of ${names.get(id) ?? id}.`,
    ),
    ...(json.orphansDeleted > 0
      ? [`${dryRun ? 'Would delete' : 'Deleted'} ${count(json.orphansDeleted, 'leftover')}.`]
      : []),
    ...(json.spared ?? []).map(({ name, why }) => `Spared ${name}: ${why}.`),
  ];
  return { json, text: () => lines.map(printableLine).join('\n') || 'Nothing to clean up.' };
};

export const warm: Handler = async ({ args, flags, call }) => {
  const mode = flags.off ? 'off' : flags.refill ? 'refill' : 'on';
  const json = await call('worktrees.warm', { repoRoot: absolute(args[0]), mode });
  return {
    json,
    text: () =>
      printableLine(`${json.warm ? 'A spare checkout is ready' : 'No spare is kept'} for ${json.repoRoot}`),
  };
};
