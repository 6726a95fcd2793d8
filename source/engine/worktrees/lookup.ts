import { join, relative, resolve } from 'node:path';
import { branchAtAGlance } from '../../git/admin-folder.ts';
import { findRepository } from '../../git/repository.ts';
import { type Entry, isLive } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { didYouMean } from '../../model/nearest.ts';
import { someOf } from '../../model/text.ts';
import type { OwnerKind } from '../../model/worktree.ts';
import type { Registry } from '../../store/registry.ts';
import { exists, isWithin, realPath } from '../../system/files.ts';
import type { Context } from '../context.ts';

export type Wanted = 'live' | 'removed' | 'any';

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
  if (trusted) return (await findRepository(git, folder)).commonDir;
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
  const matches = findMatches(registry, reference, wanted);
  const [first] = matches;
  const isNamesake = (entry: Entry) =>
    !isLive(entry) && entry.name === first.name && entry.commonDir === first.commonDir;
  if (matches.length === 1 || !matches.every(isNamesake)) return theOnly(reference, matches);
  const newest = matches.reduce((a, b) => ((b.removedAt ?? 0) >= (a.removedAt ?? 0) ? b : a));
  const older = someOf(matches.filter((entry) => entry !== newest).map(({ id }) => id.slice(0, 8)));
  notify(
    'info',
    `"${first.name}" was removed ${matches.length} times. Taking the newest, ${newest.id.slice(0, 8)}; an older one needs its id: ${older}.`,
  );
  return newest;
}

/** By id, name, branch, absolute path or id prefix, in that order. */
function findMatches(registry: Registry, reference: string, wanted: Wanted): [Entry, ...Entry[]] {
  const entries = registry.read().worktrees;
  const matchers: ((entry: Entry) => boolean)[] = [
    ({ id }) => id === reference,
    ({ name, branch, path }) => name === reference || branch === reference || path === reference,
    (entry) => isLive(entry) && branchAtAGlance(entry.adminDir) === reference,
    // A mistyped relative path must not mean the worktree that one is standing in.
    ({ path }) => isWithin(path, reference) && (exists(reference) || !exists(path)),
    ({ id }) => reference !== '' && id.startsWith(reference),
  ];
  const matches = matchers.map((matcher) => entries.filter(matcher)).find((found) => found.length > 0) ?? [];
  const preferred = matches.filter((entry) => isLive(entry) === (wanted !== 'removed'));
  const [entry, ...others] = preferred.length > 0 ? preferred : matches;
  if (!entry) {
    const hint = didYouMean(reference, new Set(entries.map(({ name }) => name)));
    throw new CoppiceError(
      'not-found',
      `No worktree matches "${reference}".`,
      hint ?? '"coppice list" shows them all.',
    );
  }
  expectState(entry, wanted);
  return [entry, ...others];
}

function theOnly(reference: string, [entry, ...others]: [Entry, ...Entry[]]): Entry {
  if (others.length === 0) return entry;
  const candidates = [entry, ...others].slice(0, 20).map(describeCandidate).join('\n');
  throw new CoppiceError(
    'ambiguous',
    `"${reference}" matches several worktrees:\n${candidates}`,
    'Use an id.',
  );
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

function expectState(entry: Entry, wanted: Wanted): void {
  if (wanted === 'live' && !isLive(entry)) {
    throw new CoppiceError(
      'refused',
      `"${entry.name}" has been removed.`,
      `"coppice restore ${entry.id}" brings it back.`,
    );
  }
  if (wanted === 'removed' && isLive(entry)) {
    throw new CoppiceError('refused', `"${entry.name}" has not been removed: it is at ${entry.path}.`);
  }
}

function describeCandidate({ id, name, repoRoot, removedAt }: Entry): string {
  return `  ${id}  ${name}  ${repoRoot}${removedAt ? `  removed ${new Date(removedAt).toISOString()}` : ''}`;
}
