import type { Repository } from '../../git/repository.ts';
import type { Entry } from '../../model/entry.ts';
import { count } from '../../model/text.ts';
import { discard } from '../../store/trash.ts';
import { exists, isWithin } from '../../system/files.ts';
import { adminDirIn, EVIDENCE, weighEvidence } from '../checkout/evidence.ts';
import { afterStateMove } from '../checkout/moved.ts';
import { faultOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { listSpares } from '../spares/warm.ts';
import { type Doubt, findHomes } from './find-home.ts';
import { type Problem, RUN_FIX } from './problem.ts';
import { relocate } from './relocate.ts';

/** `entries` are the records that the problem accounts for. */
export type Displacement = Problem & { entries: Entry[] };

/** Finds the repositories that are missing, or whose place another has taken. */
export async function checkMovedRepositories(context: Context, folder: string | undefined) {
  const all = [...context.registry.read().worktrees, ...context.journal.pending().map(({ entry }) => entry)];
  const distinct = [...new Map(all.map((entry) => [entry.id, entry])).values()];
  const problems: Displacement[] = [];
  for (const entries of groupBy(distinct, ({ commonDir }) => commonDir)) {
    const [first] = entries;
    const isMissing = faultOf(first)?.kind === 'repository';
    const weights = isMissing ? undefined : await weighEvidence(context, first.commonDir, entries);
    const doubts = entries
      .map((entry): Doubt => ({ entry, evidence: weights?.get(entry.id) }))
      .filter(({ evidence }) => evidence !== EVIDENCE.proven);
    if (doubts.length === 0) continue;
    const homes = await findHomes(context, doubts, folder);
    const homesOf = ({ id }: Entry) => homes.get(id) ?? [];
    const astray = entries.filter((entry) => isMissing || homes.has(entry.id));
    for (const group of groupBy(astray, (entry) => String(homesOf(entry).map(({ commonDir }) => commonDir))))
      problems.push({ ...describeMove(context, group, homesOf(group[0]), isMissing), entries: group });
  }
  return problems;
}

type Group = [Entry, ...Entry[]];

function groupBy(entries: readonly Entry[], keyOf: (entry: Entry) => string): Group[] {
  const groups = new Map<string, Group>();
  for (const entry of entries) {
    if (!groups.get(keyOf(entry))?.push(entry)) groups.set(keyOf(entry), [entry]);
  }
  return [...groups.values()];
}

function describeMove(context: Context, entries: Group, homes: Repository[], isMissing: boolean): Problem {
  const [{ repoRoot: subject }] = entries;
  const [home, ...copies] = homes;
  const whose = `The repository of ${count(entries.length, 'worktree')}`;
  if (!home) {
    const remedy = 'If it has moved, run "coppice doctor --fix" in it. The records are kept meanwhile.';
    return { subject, problem: `${whose} is not there.`, remedy };
  }
  const where = homes.map(({ root }) => root).join(' or ');
  const problem = `${whose} has moved to ${where}${isMissing ? '' : ', and another has taken its place'}.`;
  return copies.length > 0
    ? {
        subject,
        problem,
        remedy: 'They are copies. Run "coppice doctor --fix" in the one that you mean to keep.',
      }
    : { subject, problem, remedy: RUN_FIX, mend: () => follow(context, entries, subject, home) };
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
  const movedCheckout = ({ path }: Entry) => (exists(path) && !exists(moved(path)) ? path : moved(path));
  const followed = (entry: Entry): Entry => ({
    ...entry,
    repoRoot: root,
    commonDir,
    adminDir: adminDirIn(commonDir, entry),
    sourceRoot: moved(entry.sourceRoot),
    path: afterStateMove(layout, entry) === entry.path ? movedCheckout(entry) : afterStateMove(layout, entry),
  });
  await relocate(context, {
    entries,
    followed,
    moved,
    isReplaced: entries.some((entry) => faultOf(entry)?.kind !== 'repository'),
  });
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
