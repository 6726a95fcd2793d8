import type { ChangedFile } from '../model/history.ts';
import { type Git, gitFailure } from './git.ts';

const MAX_PATCH_BYTES = 8 * 1024 * 1024;

/** Plumbing, so that no setting changes the format and no external program runs. */
const compare = (from: string, to: string | undefined, ...format: string[]) =>
  to === undefined
    ? ['diff-index', '--ignore-submodules=dirty', ...format, from, '--']
    : ['diff-tree', '-r', ...format, from, to];

// In all of these, `to` left out means the files on disk.

export async function countChangedLines(git: Git, from: string, to?: string) {
  const summary = await git.withEnv({ LC_ALL: 'C' }).text(compare(from, to, '--shortstat', '-M'));
  return {
    insertions: Number(/(\d+) insertion/.exec(summary)?.[1] ?? 0),
    deletions: Number(/(\d+) deletion/.exec(summary)?.[1] ?? 0),
  };
}

export async function listChangedFiles(git: Git, from: string, to?: string): Promise<ChangedFile[]> {
  const fields = (await git.text(compare(from, to, '--name-status', '--no-renames', '-z'))).split('\0');
  const changes: Record<string, ChangedFile['change']> = { A: 'added', D: 'deleted' };
  return fields.flatMap((path, index) =>
    index % 2 === 1 ? { path, change: changes[fields[index - 1] ?? ''] ?? 'modified' } : [],
  );
}

export async function readPatch(git: Git, from: string, to?: string, maxBytes = MAX_PATCH_BYTES) {
  const args = compare(from, to, '--patch', '-M');
  const result = await git.withConfig({ 'core.quotePath': 'false' }).attempt(args, { maxBytes });
  if (result.code !== 0) throw gitFailure(args, result);
  const end = result.truncated ? result.stdout.lastIndexOf('\n', maxBytes) + 1 : undefined;
  return { patch: result.stdout.toString('utf8', 0, end), truncated: result.truncated };
}
