import { dirname, join } from 'node:path';
import { linkedGitDir } from '../../git/admin-folder.ts';
import { findObjects } from '../../git/objects.ts';
import { resolveCommit } from '../../git/refs.ts';
import { findRepository, type Repository } from '../../git/repository.ts';
import type { Entry } from '../../model/entry.ts';
import { exists, listFolder } from '../../system/files.ts';
import { EVIDENCE, weighEvidence } from '../checkout/evidence.ts';
import { gitOf, isRegistered } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';

const MAX_NEIGHBOURS = 500;

/** A worktree that the repository on record does not prove its own. `evidence` is absent if that is missing. */
export type Doubt = { entry: Entry; evidence?: number };

type Candidate = { repository: Repository; weights: ReadonlyMap<string, number> };

/**
 * The repositories that each worktree's commits are in, by its id. Two would be copies, and only a person knows
 * which is meant. Looks where the command was given, where the worktrees point, and beside the old place.
 */
export async function findHomes(context: Context, doubts: readonly Doubt[], folder: string | undefined) {
  const entries = doubts.map(({ entry }) => entry);
  const asked = folder ? [folder] : [];
  const rounds = [
    asked,
    entries.flatMap(({ path }) => linkedGitDir(path) ?? []),
    [...new Set([...entries.map(({ repoRoot }) => dirname(repoRoot)), ...asked])].flatMap(repositoriesIn),
  ];
  const homes = new Map<string, Candidate[]>();
  for (const folders of rounds) {
    // A backup proves as much as the original, so a likely home gives way only to the one that was asked about.
    const open = doubts.filter(
      ({ entry, evidence }) => !homes.has(entry.id) && (folders === asked || evidence !== EVIDENCE.likely),
    );
    const candidates = open.length > 0 ? await examine(context, folders, entries) : [];
    for (const { entry } of open) {
      const proven = candidates.filter(({ weights }) => weights.get(entry.id) === EVIDENCE.proven);
      if (proven.length > 0) homes.set(entry.id, proven);
    }
  }
  const proven = distinct([...homes.values()].flat());
  const found = new Map<string, Repository[]>();
  for (const doubt of doubts) {
    const { entry } = doubt;
    const candidates = homes.get(entry.id) ?? proven.filter((home) => goesAlong(context, doubt, home));
    const repositories = candidates.map(({ repository }) => repository);
    if (repositories.length > 0 && !(await hasGoneOnHere(context, entry, repositories)))
      found.set(entry.id, repositories);
  }
  return found;
}

/** One that nothing proves goes with the others of its repository, unless it fits better where it is. */
function goesAlong({ journal }: Context, { entry, evidence }: Doubt, { weights }: Candidate): boolean {
  if (evidence === undefined) return true;
  const there = weights.get(entry.id) ?? EVIDENCE.none;
  return there > EVIDENCE.none && there >= evidence && !journal.ids().includes(entry.id);
}

/** Commits made since a link on a guess would be left behind. */
async function hasGoneOnHere(context: Context, entry: Entry, homes: Repository[]): Promise<boolean> {
  const head = isRegistered(entry) && (await resolveCommit(context.git.at(entry.adminDir), 'HEAD'));
  for (const home of homes)
    if (head && (await findObjects(gitOf(context, home), [head])).length === 0) return true;
  return false;
}

async function examine(context: Context, folders: string[], entries: Entry[]): Promise<Candidate[]> {
  const candidates: Candidate[] = [];
  for (const folder of folders) {
    try {
      const repository = await findRepository(context.git, folder);
      candidates.push({ repository, weights: await weighEvidence(context, repository.commonDir, entries) });
    } catch {
      // What git cannot open is no home.
    }
  }
  return distinct(candidates);
}

const distinct = (candidates: Candidate[]) => [
  ...new Map(candidates.map((candidate) => [candidate.repository.commonDir, candidate])).values(),
];

function repositoriesIn(parent: string): string[] {
  return listFolder(parent)
    .slice(0, MAX_NEIGHBOURS)
    .map((name) => join(parent, name))
    .filter((path) => {
      try {
        return exists(join(path, '.git')) || exists(join(path, 'HEAD'));
      } catch {
        return false;
      }
    });
}
