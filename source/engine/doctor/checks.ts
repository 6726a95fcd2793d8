import { basename, dirname } from 'node:path';
import { linkedGitDir, originalOf } from '../../git/admin-folder.ts';
import { isLive } from '../../model/entry.ts';
import { messageOf } from '../../model/errors.ts';
import { count } from '../../model/text.ts';
import { intactManifest } from '../../store/manifest.ts';
import { readCopies, updateCopy } from '../../store/record-copies.ts';
import { COLLECTIONS } from '../../store/registry-file.ts';
import { stuckTrash } from '../../store/trash.ts';
import { listFolder } from '../../system/files.ts';
import { isLocked } from '../../system/locks.ts';
import { agentFileProblems } from '../agents/agent.ts';
import { afterStateMove } from '../checkout/moved.ts';
import { expires, unknownFolders } from '../cleanup/orphans.ts';
import { faultOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { lockFile } from '../core/locks.ts';
import { listAgain } from './lost-record.ts';
import { type Problem, RUN_FIX } from './problem.ts';
import { wasRestored } from './rebuild.ts';

export function checkAgents(context: Context): Problem[] {
  return agentFileProblems(context).map(({ id, problem }) => ({
    subject: `agent ${id}`,
    problem,
    remedy: 'Correct the file.',
  }));
}

export function checkJournal({ journal, layout }: Context): Problem[] {
  return journal.ids().flatMap((id) => {
    try {
      const intent = journal.read(id);
      if (!intent || intent.places.some((path) => isLocked(lockFile(layout, 'place', path)))) return [];
      const problem = `An interrupted ${intent.operation} cannot be recovered yet.`;
      return {
        subject: intent.entry.name,
        problem,
        remedy: 'Mend the cause that the warning names; the next command tries again.',
      };
    } catch (error) {
      return {
        subject: layout.journal(id),
        problem: messageOf(error),
        remedy: 'Look at that worktree, then delete the file.',
      };
    }
  });
}

export async function checkUnknownFolders(context: Context): Promise<Problem[]> {
  const { layout, registry } = context;
  // What a record that is out of date accounts for has been reported with that record.
  const { worktrees } = registry.read();
  const isOnRecord = (path: string) =>
    worktrees.some(
      (entry) =>
        (entry.path !== path && afterStateMove(layout, entry) === path) ||
        (isLive(entry) && faultOf(entry)?.kind === 'folder' && linkedGitDir(path) === entry.adminDir) ||
        (entry.path === path && wasRestored(layout, entry)) ||
        (layout.snapshots(entry.id) === path && faultOf(entry)?.kind === 'folder'),
    );
  return (await unknownFolders(context)).unknown
    .filter((path) => !isOnRecord(path))
    .map((path) => {
      const problem = { subject: path, problem: 'Coppice has no record of it.' };
      const saved =
        dirname(path) === layout.snapshots() ? intactManifest(layout, basename(path))?.entry : undefined;
      if (saved && !registry.get('worktrees', saved.id)) {
        const mend = () =>
          registry
            .update((change) => change.put('worktrees', saved))
            .then(() => 'Listed it as restorable again.');
        return { ...problem, remedy: RUN_FIX, mend };
      }
      const adminDir = linkedGitDir(path);
      if (!adminDir) return { ...problem, remedy: 'Look at it, and delete it if it holds no work.' };
      const original = originalOf(path, adminDir);
      if (original)
        return {
          subject: path,
          problem: `It is a copy of the checkout ${original}.`,
          remedy: 'Take what you need from it, and delete it.',
        };
      return {
        ...problem,
        remedy: RUN_FIX,
        mend: () => listAgain(context, path).then(() => 'Listed it again.'),
      };
    });
}

/** The copies are what a damaged registry is rebuilt from. */
export function refreshCopies({ layout, registry }: Context): Promise<void> {
  const findStale = () =>
    COLLECTIONS.flatMap((collection) => {
      const copies = new Map(readCopies(layout, collection).map((copy) => [copy.id, JSON.stringify(copy)]));
      const items = new Map(registry.read()[collection].map((item) => [item.id, item]));
      const ids = [...new Set([...copies.keys(), ...items.keys()])];
      return ids
        .filter((id) => copies.get(id) !== JSON.stringify(items.get(id)))
        .map((id) => ({ collection, id, item: items.get(id) }));
    });
  return registry.update(() => {
    for (const { collection, id, item } of findStale()) updateCopy(layout, collection, id, item);
  });
}

export function checkRescued({ layout }: Context): Problem[] {
  const rescued = listFolder(layout.rescued()).filter((name) => !expires(name));
  if (rescued.length === 0) return [];
  const problem = `It holds ${count(rescued.length, 'folder')} of files that may be your work.`;
  return [{ subject: layout.rescued(), problem, remedy: 'Take what you need, and delete them.' }];
}

export function checkTrash({ layout }: Context): Problem[] {
  return stuckTrash(layout).map((subject) => ({
    subject,
    problem: 'It holds no work, but could not be deleted. Its files may belong to another user.',
    remedy: 'Delete it with the rights that it needs.',
  }));
}
