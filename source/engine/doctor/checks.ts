import { basename, dirname } from 'node:path';
import { linkedGitDir } from '../../git/admin-folder.ts';
import { findObjects } from '../../git/objects.ts';
import { changeRefs, listRefs } from '../../git/refs.ts';
import { type Entry, isLive } from '../../model/entry.ts';
import { messageOf } from '../../model/errors.ts';
import { snapshotRefFor } from '../../model/names.ts';
import { count } from '../../model/text.ts';
import { readManifest } from '../../store/manifest.ts';
import { readCopies, updateCopy } from '../../store/record-copies.ts';
import { COLLECTIONS } from '../../store/registry-file.ts';
import { listFolder } from '../../system/files.ts';
import { isLocked } from '../../system/locks.ts';
import { agentFileProblems } from '../agents/agent.ts';
import type { Context } from '../context.ts';
import { lockFile } from '../exclusive.ts';
import { withPlaces } from '../recovery.ts';
import { adoptWorktree } from '../worktrees/adopt.ts';
import { faultOf, gitOf, remedyFor } from '../worktrees/checkout.ts';
import { hasDeadLock, passOnLock } from '../worktrees/holds.ts';
import { currentEntry } from '../worktrees/lookup.ts';
import { unknownFolders } from '../worktrees/orphans.ts';
import { removeHeld } from '../worktrees/remove-steps.ts';
import { relink } from '../worktrees/repair.ts';
import { FROM_SETUP } from '../worktrees/rescue.ts';
import { type Problem, RUN_FIX } from './problem.ts';
import { savedEntry } from './rebuild.ts';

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
      if (!intent || intent.places.some((place) => isLocked(lockFile(layout, 'place', place)))) return [];
      const problem = `An interrupted ${intent.operation} cannot be settled yet.`;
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

export async function checkWorktrees(context: Context): Promise<Problem[]> {
  const busy = new Set(context.journal.ids());
  const entries = context.registry
    .read()
    .worktrees.filter((entry) => !busy.has(entry.id) && faultOf(entry)?.kind !== 'repository');
  const problems = entries.filter(isLive).flatMap((entry) => checkLive(context, entry));
  for (const commonDir of new Set(entries.map((entry) => entry.commonDir))) {
    const refs = new Map(
      (await listRefs(gitOf(context, { commonDir }), snapshotRefFor(''))).map(({ name, id }) => [name, id]),
    );
    for (const entry of entries.filter((other) => other.commonDir === commonDir && !isLive(other))) {
      problems.push(...(await checkSnapshot(context, entry, refs.get(snapshotRefFor(entry.id)))));
    }
  }
  return problems;
}

function checkLive(context: Context, seen: Entry): Problem[] {
  const subject = seen.name;
  const held = (work: (entry: Entry) => Promise<string>) => () =>
    withPlaces(context, [seen.path], () => work(currentEntry(context.registry, seen, 'live')));
  const fault = faultOf(seen);
  if (!fault) {
    const mend = held(async (entry) => {
      passOnLock(context.layout, entry);
      return 'Cleared the lock.';
    });
    return hasDeadLock(seen)
      ? [{ subject, problem: 'It is locked by a process that has died.', remedy: RUN_FIX, mend }]
      : [];
  }
  const mend = held(async (entry) => {
    if (faultOf(entry)?.kind !== 'folder')
      return relink(context, entry).then(() => 'Linked it to its repository again.');
    const { snapshotError } = await removeHeld(context, entry, { reason: 'missing', byPerson: false });
    if (snapshotError) throw new Error(snapshotError);
    return `Saved its commits and staged work; "coppice restore ${entry.id}" brings them back.`;
  });
  return [{ subject, problem: `It is broken: ${fault.message}.`, remedy: remedyFor(fault), mend }];
}

async function checkSnapshot(
  context: Context,
  entry: Entry,
  refTarget: string | undefined,
): Promise<Problem[]> {
  const subject = entry.name;
  const remedy = `"coppice purge ${entry.id}" drops the record; docs/recovery.md shows how to get at what is left.`;
  let commit: string;
  try {
    commit = readManifest(context.layout, entry.id).commit;
  } catch (error) {
    return [{ subject, problem: messageOf(error), remedy }];
  }
  if (refTarget === commit) return [];
  const git = gitOf(context, entry);
  if ((await findObjects(git, [commit])).length === 0)
    return [{ subject, problem: 'Its snapshot commit is gone.', remedy }];
  const mend = () =>
    changeRefs(git, [{ ref: snapshotRefFor(entry.id), to: commit }]).then(() => 'Made the ref again.');
  return [{ subject, problem: 'Its snapshot ref has been deleted or moved.', remedy: RUN_FIX, mend }];
}

export function checkUnknownFolders(context: Context): Problem[] {
  const { layout, registry } = context;
  return unknownFolders(context).map((path) => {
    const problem = { subject: path, problem: 'Coppice has no record of it.' };
    const saved = dirname(path) === layout.snapshots() ? savedEntry(layout, basename(path)) : undefined;
    if (saved && !registry.get('worktrees', saved.id)) {
      const mend = () =>
        registry
          .update((change) => change.put('worktrees', saved))
          .then(() => 'Listed it as restorable again.');
      return { ...problem, remedy: RUN_FIX, mend };
    }
    if (!linkedGitDir(path)) return { ...problem, remedy: 'Look at it, and delete it if it holds no work.' };
    return {
      ...problem,
      remedy: RUN_FIX,
      mend: () => adoptWorktree(context, path).then(() => 'Listed it again, as a manual worktree.'),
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
  const rescued = listFolder(layout.rescued()).filter((name) => !name.endsWith(FROM_SETUP));
  if (rescued.length === 0) return [];
  const problem = `It holds ${count(rescued.length, 'folder')} of files that were in the way of a recovery.`;
  return [{ subject: layout.rescued(), problem, remedy: 'Take what you need, and delete them.' }];
}
