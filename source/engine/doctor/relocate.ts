import { linkedGitDir, writeBackLink, writeGitFile } from '../../git/admin-folder.ts';
import { type Entry, isLive } from '../../model/entry.ts';
import { intactManifest, writeManifest } from '../../store/manifest.ts';
import { nameOf, parentOf, type RawPath } from '../../system/raw-path.ts';
import { walk } from '../../system/trees.ts';
import { isRegistered } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { findLinks, mendLinks, movedLinks } from '../snapshots/links.ts';

type Move = {
  entries: readonly Entry[];
  /** The record as it should be now. */
  followed: (entry: Entry) => Entry;
  /** Where any other path is now. */
  moved?: (path: string) => string;
  /** Another repository has the old path, so sessions and cards without one of these worktrees stay with it. */
  isReplaced?: boolean;
};

/** Brings git's links and all records up to date with folders that someone has moved. Repeatable. */
export async function relocate(context: Context, move: Move) {
  const { entries, followed, moved = (path) => path, isReplaced } = move;
  for (const entry of entries.filter(isLive)) await relinkMoved(context, entry, followed(entry));
  for (const entry of entries) {
    const manifest = intactManifest(context.layout, entry.id);
    const links = movedLinks(manifest?.links ?? [], entry.commonDir, followed(entry).commonDir);
    if (manifest) writeManifest(context.layout, { ...manifest, links });
  }
  const now = new Map(entries.map((entry) => [entry.id, followed(entry)]));
  await context.registry.update((change) => {
    for (const entry of change.data.worktrees)
      if (now.has(entry.id)) change.put('worktrees', followed(entry));
    for (const session of change.data.sessions) {
      const { path, repoRoot } = now.get(session.worktree?.id ?? '') ?? {};
      if (isReplaced && !path) continue;
      const workspace = moved(session.workspace);
      const worktree =
        session.worktree && path && repoRoot ? { ...session.worktree, path, repoRoot } : undefined;
      if (worktree || workspace !== session.workspace)
        change.put('sessions', { ...session, workspace, worktree: worktree ?? session.worktree });
    }
    for (const { id, workspace, merged, worktreeId = '' } of change.data.cards) {
      if (!workspace || (isReplaced && !now.has(worktreeId))) continue;
      const path = now.get(worktreeId)?.path ?? moved(workspace.path);
      const sourcePath = workspace.sourcePath && moved(workspace.sourcePath);
      if (path !== workspace.path || sourcePath !== workspace.sourcePath)
        change.patch('cards', id, {
          workspace: { ...workspace, path, sourcePath },
          merged: merged && { ...merged, commonDir: moved(merged.commonDir) },
        });
    }
  });
  for (const intent of context.journal.pending()) {
    if (now.has(intent.entry.id)) context.journal.write({ ...intent, entry: followed(intent.entry) });
  }
}

async function relinkMoved(context: Context, old: Entry, entry: Entry): Promise<void> {
  const isOurs = isRegistered(entry) || isRegistered({ ...entry, path: old.path });
  if (!isOurs) return;
  writeBackLink(entry.adminDir, entry.path);
  if (linkedGitDir(entry.path) === undefined) return;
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
}
