import { basename, dirname, join } from 'node:path';
import { linkedCheckout, linkedGitDir } from '../../git/admin-folder.ts';
import { listRefs } from '../../git/refs.ts';
import { findRepository, type Repository } from '../../git/repository.ts';
import type { Entry } from '../../model/entry.ts';
import { snapshotRefFor } from '../../model/names.ts';
import { count } from '../../model/text.ts';
import { discard } from '../../store/trash.ts';
import { exists, isWithin, listFolder } from '../../system/files.ts';
import type { Context } from '../context.ts';
import { listSpares } from '../spares/warm.ts';
import { faultOf } from '../worktrees/checkout.ts';
import { afterStateMove } from '../worktrees/whereabouts.ts';
import { type Problem, RUN_FIX } from './problem.ts';
import { relocate } from './relocate.ts';

const MAX_NEIGHBOURS = 500;

export async function checkMovedRepositories(
  context: Context,
  folder: string | undefined,
): Promise<Problem[]> {
  const all = [...context.registry.read().worktrees, ...context.journal.pending().map(({ entry }) => entry)];
  const stranded = [...new Map(all.map((entry) => [entry.id, entry])).values()].filter(
    (entry) => faultOf(entry)?.kind === 'repository',
  );
  const problems: Problem[] = [];
  for (const [commonDir, repoRoot] of new Map(stranded.map((entry) => [entry.commonDir, entry.repoRoot]))) {
    const entries = stranded.filter((entry) => entry.commonDir === commonDir);
    const found = await findNewHome(context, entries, repoRoot, folder);
    problems.push({
      subject: repoRoot,
      problem: `The repository of ${count(entries.length, 'worktree')} ${found ? `has moved to ${found.root}` : 'is not there'}.`,
      remedy: found
        ? RUN_FIX
        : 'If it has moved, run "coppice doctor --fix" in it. The records are kept meanwhile.',
      mend: found && (() => follow(context, entries, repoRoot, found)),
    });
  }
  return problems;
}

/** Looks where the command was given, where the worktrees point, and beside the old place. */
async function findNewHome(context: Context, entries: Entry[], oldRoot: string, folder: string | undefined) {
  const within = (parent: string) =>
    listFolder(parent)
      .slice(0, MAX_NEIGHBOURS)
      .map((name) => join(parent, name))
      .filter(looksLikeRepository);
  const named = [folder ?? [], entries.flatMap(({ path }) => linkedGitDir(path) ?? [])].flat();
  for (const candidates of [
    named.slice(0, 1),
    named.slice(1),
    [...within(dirname(oldRoot)), ...(folder ? within(folder) : [])],
  ]) {
    const homes = new Map<string, Repository>();
    for (const candidate of candidates) {
      const repository = await findRepository(context.git, candidate).catch(() => undefined);
      if (repository && (await holdsAny(context, repository, entries)))
        homes.set(repository.commonDir, repository);
    }
    // Two would be copies, and only a person knows which is meant.
    if (homes.size === 1) return [...homes.values()][0];
  }
  return undefined;
}

function looksLikeRepository(path: string): boolean {
  try {
    return exists(join(path, '.git')) || exists(join(path, 'HEAD'));
  } catch {
    return false;
  }
}

const adminDirIn = ({ commonDir }: Repository, { adminDir }: Entry) =>
  join(commonDir, 'worktrees', basename(adminDir));

async function holdsAny({ git }: Context, repository: Repository, entries: Entry[]): Promise<boolean> {
  if (entries.some((entry) => linkedCheckout(adminDirIn(repository, entry)) === entry.path)) return true;
  const refs = new Set(
    (await listRefs(git.at(repository.commonDir), snapshotRefFor(''))).map(({ name }) => name),
  );
  return entries.some(({ id }) => refs.has(snapshotRefFor(id)));
}

/** Checkouts keep the old fingerprint. The state folder may have moved too, as when a home is renamed. */
async function follow(
  context: Context,
  entries: Entry[],
  oldRoot: string,
  repository: Repository,
): Promise<string> {
  const { layout } = context;
  const { root, commonDir } = repository;
  const moved = (path: string) => (isWithin(oldRoot, path) ? root + path.slice(oldRoot.length) : path);
  const followed = (entry: Entry): Entry => ({
    ...entry,
    repoRoot: root,
    commonDir,
    adminDir: adminDirIn(repository, entry),
    sourceRoot: moved(entry.sourceRoot),
    path: afterStateMove(layout, entry) === entry.path ? moved(entry.path) : afterStateMove(layout, entry),
  });
  await relocate(context, { entries, followed, moved });
  discard(layout, ...listSpares(layout).flatMap(({ repoRoot, path }) => (repoRoot === oldRoot ? path : [])));
  return `Pointed ${count(entries.length, 'worktree')} at ${root}.`;
}

export function checkMovedState(context: Context): Problem[] {
  const { layout, registry } = context;
  // One whose repository is missing waits for that to be found, and is then followed with it.
  const entries = registry
    .read()
    .worktrees.filter(
      (entry) => afterStateMove(layout, entry) !== entry.path && faultOf(entry)?.kind !== 'repository',
    );
  if (entries.length === 0) return [];
  const which = count(entries.length, 'worktree');
  const followed = (entry: Entry) => ({ ...entry, path: afterStateMove(layout, entry) });
  return [
    {
      subject: layout.root,
      problem: `The state folder has moved, and the records of ${which} do not say so.`,
      remedy: RUN_FIX,
      mend: () => relocate(context, { entries, followed }).then(() => `Pointed ${which} at the new place.`),
    },
  ];
}
