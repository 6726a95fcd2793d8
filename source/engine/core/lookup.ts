import { join, relative, resolve } from 'node:path';
import { branchAtAGlance } from '../../git/admin-folder.ts';
import { type Entry, isLive } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import {
  expectState,
  type Matches,
  matchReference,
  theLastRemoved,
  theOnly,
  type Wanted,
} from '../../model/reference.ts';
import type { OwnerKind } from '../../model/worktree.ts';
import type { Registry } from '../../store/registry.ts';
import { exists, isWithin, realPath } from '../../system/files.ts';
import type { Context } from './context.ts';

export type { Wanted };

/** Newest first. */
export async function selectEntries(
  context: Context,
  { repoRoot, ownerKind, ids }: { repoRoot?: string; ownerKind?: OwnerKind; ids?: readonly string[] },
): Promise<Entry[]> {
  const commonDir = repoRoot && (await commonDirOf(context, repoRoot));
  if (repoRoot && !commonDir) return [];
  const wanted = ids && new Set(ids);
  return context.registry
    .read()
    .worktrees.filter(
      (entry) =>
        (!commonDir || entry.commonDir === commonDir) && (!ownerKind || entry.ownerKind === ownerKind),
    )
    .filter(({ id }) => !wanted || wanted.has(id))
    .reverse()
    .sort((a, b) => b.createdAt - a.createdAt);
}

/** An untrusted caller may not have git run in a folder of its choice, so the records alone answer it. */
async function commonDirOf({ registry, git, trusted }: Context, folder: string): Promise<string | undefined> {
  if (trusted) return (await (await import('../../git/repository.ts')).findRepository(git, folder)).commonDir;
  const known = registry
    .read()
    .worktrees.flatMap(({ repoRoot, sourceRoot, path, commonDir }) =>
      [repoRoot, sourceRoot, path, commonDir].map((root) => ({ root, commonDir })),
    );
  const around = known.filter(({ root }) => isWithin(root, resolve(folder)));
  return around.sort((a, b) => b.root.length - a.root.length)[0]?.commonDir;
}

export function findEntry(registry: Registry, reference: string, wanted: Wanted): Entry {
  return theOnly(reference, findMatches(registry, reference, wanted));
}

/** Like `findEntry`, but a name that was removed more than once in one repository means the last removal. */
export function findLastRemoved({ registry, notify }: Context, reference: string, wanted: Wanted): Entry {
  return theLastRemoved(reference, findMatches(registry, reference, wanted), (text) => notify('info', text));
}

function findMatches(registry: Registry, reference: string, wanted: Wanted): Matches<Entry> {
  return matchReference(registry.read().worktrees, reference, wanted, [
    (entry) => isLive(entry) && branchAtAGlance(entry.adminDir) === reference,
    // A mistyped relative path must not mean the worktree that one is standing in.
    ({ path }) => isWithin(path, reference) && (exists(reference) || !exists(path)),
  ]);
}

/** A project may be named by one of its worktrees, which will not last. */
export function inSourceCheckout(registry: Registry, folder: string): string {
  const real = realPath(folder);
  const entry = registry.read().worktrees.findLast(({ path }) => isWithin(path, real));
  return entry ? join(entry.sourceRoot, relative(entry.path, real)) : folder;
}

/** The newest session in the worktree that has an agent, and not a mere command. */
export function agentSessionIn(registry: Registry, { id }: Entry) {
  return registry.read().sessions.findLast(({ worktree, command }) => worktree?.id === id && !command);
}

/** The entry as it is now. Whatever was read before taking a lock may be out of date. */
export function currentEntry(registry: Registry, { id, name }: Entry, wanted: Wanted): Entry {
  const entry = registry.get('worktrees', id);
  if (!entry) throw new CoppiceError('not-found', `The worktree "${name}" no longer exists.`);
  expectState(entry, wanted);
  return entry;
}
