import type { MergeResult } from '../model/merge.ts';
import { count, printable, printableLine } from '../model/text.ts';
import { absolute, currentFolder, worktreeReference } from './arguments.ts';
import { columns } from './columns.ts';
import { EXIT, type Handler, usageError } from './command.ts';

export const merge: Handler = async ({ args, flags, call }) => {
  if (flags.rebase && (flags.squash || flags.message !== undefined))
    throw usageError(
      '--rebase keeps the commits as they are, so it excludes --squash and --message.',
      'merge',
    );
  const { id, name } = await call('worktrees.get', { id: worktreeReference(args[0]), live: true });
  const { into, squash, rebase, message, commit, keep } = flags;
  const json = await call('worktrees.merge', {
    id,
    into,
    squash,
    rebase,
    message,
    commit,
    keep,
    dryRun: flags['dry-run'],
    noCheck: flags['no-check'],
  });
  const isKept = json.outcome === 'conflicts' || json.outcome === 'check-failed';
  return { json, text: () => printable(describeMerge(name, json)), exitCode: isKept ? EXIT.kept : EXIT.done };
};

function describeMerge(
  name: string,
  { outcome, into, commit, conflicts = [], files = [], checkOutput }: MergeResult,
): string {
  const listed = (paths: string[]) => paths.map((path) => `\n  ${printableLine(path)}`).join('');
  switch (outcome) {
    case 'merged':
      return `Merged ${name} into ${into} as ${commit?.slice(0, 8)}. "coppice undo" takes it back.`;
    case 'nothing-to-merge':
      return `${name} has no work of its own that ${into} lacks. It has not been removed.`;
    case 'would-merge':
      return `${name} would merge into ${into} cleanly, changing:${listed(files)}`;
    case 'conflicts':
      return `${name} conflicts with ${into} in ${count(conflicts.length, 'file')}; nothing was merged:${listed(conflicts)}`;
    case 'check-failed':
      return `${name} was not merged into ${into}. ${checkOutput}`;
  }
}

export const conflicts: Handler = async ({ args, call }) => {
  const json = await call('worktrees.conflicts', { repoRoot: absolute(args[0]) });
  const names = new Map((await call('worktrees.list', {})).worktrees.map(({ id, name }) => [id, name]));
  const rows = [
    ...json.pairs.map(({ a, b, files }) => [`${names.get(a)} and ${names.get(b)}`, files.join(', ')]),
    ...json.withTarget.map(({ id, files }) => [`${names.get(id)} and its target`, files.join(', ')]),
  ];
  return { json, text: () => (rows.length > 0 ? columns(rows) : 'No conflicts in sight.') };
};

export const undo: Handler = async ({ args, call, host }) => {
  // After "coppice remove .", only the shell still knows where it stands.
  const id = args[0] ?? (currentFolder() === undefined ? host.env.PWD : undefined);
  const json = await call(
    'worktrees.undo',
    id === undefined ? { repoRoot: absolute() } : { id: worktreeReference(id) },
  );
  const { name, path } = json.worktree;
  const what =
    json.undone === 'merge'
      ? `Moved ${json.into} back to before the merge of ${name}`
      : json.undone === 'removal'
        ? `Restored ${name}`
        : `Undid the ${json.undone} of ${name}`;
  return { json, text: () => printable(`${what}\n${path}`) };
};
