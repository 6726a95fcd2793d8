import { basename, dirname, join } from 'node:path';
import { linkedCheckout, linkedGitDir, writeBackLink, writeGitFile } from '../../git/admin-folder.ts';
import { listRefs } from '../../git/refs.ts';
import { findRepository, type Repository } from '../../git/repository.ts';
import { type Entry, isLive } from '../../model/entry.ts';
import { snapshotRefFor } from '../../model/names.ts';
import { count } from '../../model/text.ts';
import { intactManifest, writeManifest } from '../../store/manifest.ts';
import { exists, isWithin, listFolder } from '../../system/files.ts';
import { nameOf, parentOf, type RawPath } from '../../system/raw-path.ts';
import { walk } from '../../system/trees.ts';
import type { Context } from '../context.ts';
import { findLinks, mendLinks, movedLinks } from '../snapshots/links.ts';
import { faultOf } from '../worktrees/checkout.ts';
import { type Problem, RUN_FIX } from './problem.ts';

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

/** Checkouts stay where they are, under the old fingerprint. */
async function follow(
  context: Context,
  entries: Entry[],
  oldRoot: string,
  repository: Repository,
): Promise<string> {
  const { root, commonDir } = repository;
  const moved = (path: string) => (isWithin(oldRoot, path) ? root + path.slice(oldRoot.length) : path);
  const followed = (entry: Entry): Entry => ({
    ...entry,
    repoRoot: root,
    commonDir,
    adminDir: adminDirIn(repository, entry),
    sourceRoot: moved(entry.sourceRoot),
    path: moved(entry.path),
  });
  for (const entry of entries.filter(isLive)) await relinkMoved(context, entry, followed(entry));
  for (const { id, commonDir: oldCommonDir } of entries) {
    const manifest = intactManifest(context.layout, id);
    if (manifest)
      writeManifest(context.layout, {
        ...manifest,
        links: movedLinks(manifest.links, oldCommonDir, commonDir),
      });
  }
  const ids = new Set(entries.map(({ id }) => id));
  await context.registry.update((change) => {
    for (const entry of change.data.worktrees)
      if (ids.has(entry.id)) change.put('worktrees', followed(entry));
    for (const session of change.data.sessions.filter(({ workspace }) => isWithin(oldRoot, workspace))) {
      const worktree = session.worktree && {
        ...session.worktree,
        repoRoot: moved(session.worktree.repoRoot),
      };
      change.put('sessions', { ...session, workspace: moved(session.workspace), worktree });
    }
    for (const { id, workspace } of change.data.cards) {
      if (!workspace || !isWithin(oldRoot, workspace.sourcePath ?? workspace.path)) continue;
      const sourcePath = workspace.sourcePath && moved(workspace.sourcePath);
      change.patch('cards', id, { workspace: { ...workspace, path: moved(workspace.path), sourcePath } });
    }
  });
  for (const intent of context.journal.pending()) {
    if (ids.has(intent.entry.id)) context.journal.write({ ...intent, entry: followed(intent.entry) });
  }
  return `Pointed ${count(entries.length, 'worktree')} at ${root}.`;
}

async function relinkMoved(context: Context, old: Entry, entry: Entry): Promise<void> {
  if (linkedCheckout(entry.adminDir) !== old.path || linkedGitDir(entry.path) === undefined) return;
  const linked: RawPath[] = [];
  await walk(entry.path, (path, item) => {
    if (nameOf(path) === '.git' && item.isFile() && path !== '.git') linked.push(parentOf(path));
    return nameOf(path) !== '.git';
  });
  await mendLinks(
    context.git,
    entry,
    movedLinks(findLinks(old, entry.path, linked), old.commonDir, entry.commonDir),
  );
  writeGitFile(entry.path, entry.adminDir);
  writeBackLink(entry.adminDir, entry.path);
}
