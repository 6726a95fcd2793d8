import type { Git } from '../../../git/git.ts';
import { listStashes } from '../../../git/history.ts';
import { readIndex } from '../../../git/index-file.ts';
import {
  changeRefs,
  currentBranch,
  HEADS,
  listRefs,
  pointHeadAt,
  readHead,
  resolveCommit,
} from '../../../git/refs.ts';
import { cleanStandIn, copyWorkStateBack } from '../../../git/stand-in.ts';
import { expectComplete, takeObjects } from '../../../git/stand-in-objects.ts';
import { type Entry, isLive } from '../../../model/entry.ts';
import { someOf } from '../../../model/text.ts';
import { gitOf, isRegistered } from '../../core/checkout.ts';
import type { Context } from '../../core/context.ts';

/** `refs` holds each branch by its full name, and each stash as `refs/stash/<commit>`. */
type Tips = { branch?: string; head?: string; refs: Record<string, string> };

/** How things stood when the agent went in. `landing` is set once the real worktree has begun to change. */
export type Departure = { entry: Entry; before: Tips; at: number; landing?: boolean; isLive?: boolean };

const UNSAFE_PATH = /(^|\/)(\.?\.?|\.git)(\/|$)/i;

export async function readTips(base: Git, gitDir: string): Promise<Tips> {
  const git = base.withoutHooks().at(gitDir);
  const [{ branch, head }, branches, stash] = await Promise.all([
    readHead(git),
    listRefs(git, HEADS),
    resolveCommit(git, 'refs/stash'),
  ]);
  const stashes = stash ? await listStashes(git) : [];
  const refs = [...branches, ...stashes.map((id) => ({ name: `refs/stash/${id}`, id }))];
  return { branch, head, refs: Object.fromEntries(refs.map(({ name, id }) => [name, id])) };
}

/**
 * Brings a sandboxed agent's objects, index, `HEAD` and own branch into the real repository. What it did to
 * any other branch is set aside under `refs/sandboxed`. After a crash this can run again.
 * Returns how things then stand, for an agent that works on.
 */
export async function takeWorkIn(
  context: Context,
  standIn: string,
  departure: Departure,
  save: (departure: Departure) => void,
): Promise<Tips> {
  const { before, at } = departure;
  const known = context.registry.get('worktrees', departure.entry.id);
  const entry = known ?? departure.entry;
  const git = gitOf(context, entry);
  await cleanStandIn(standIn, entry);
  const after = await readTips(context.git, standIn);
  const index = await readIndex(git.at(standIn, standIn));
  await takeObjects(git, standIn, entry.commonDir);
  if (index.some(({ path }) => UNSAFE_PATH.test(path.replace(/\/$/, ''))))
    throw new Error('its index names a path outside the worktree');
  const moved = Object.entries(after.refs).filter(([ref, id]) => before.refs[ref] !== id);
  await expectComplete(git, [...moved.map(([, id]) => id), ...(after.head ? [after.head] : [])]);

  const own = [entry.branch, before.branch].flatMap((branch) => (branch ? HEADS + branch : []));
  const present = known !== undefined && isLive(entry) && isRegistered(entry);
  const lands = present && (departure.landing || (await isUnmoved(context, entry, before, own)));
  const aside = moved.filter(([ref]) => !lands || !own.includes(ref));
  if (!lands && !after.branch && after.head && after.head !== before.head)
    aside.push(['refs/detached', after.head]);
  const kept = aside.map(([ref, to]) => ({
    ref: ref.replace('refs', () => `refs/sandboxed/${entry.id}/${at}`),
    to,
  }));
  await changeRefs(git, kept);
  warnOfSetAside(
    context,
    kept.map(({ ref }) => ref),
    lands,
  );
  if (!lands) return before;

  save({ ...departure, landing: true });
  await copyWorkStateBack(standIn, entry);
  const landed = moved.filter(([ref]) => own.includes(ref));
  const now = Object.fromEntries((await listRefs(git, ...own)).map(({ name, id }) => [name, id]));
  const due = landed.filter(([ref, to]) => now[ref] !== to);
  await changeRefs(
    git,
    due.map(([ref, to]) => ({ ref, to, from: before.refs[ref] })),
  );
  await moveHead(git.at(entry.adminDir), after, own, entry.branch);
  return { ...(await readTips(context.git, entry.adminDir)), refs: after.refs };
}

function warnOfSetAside({ notify }: Context, refs: string[], lands: boolean): void {
  const isStash = (ref: string) => /^refs\/sandboxed\/[^/]+\/\d+\/stash\//.test(ref);
  const commits = refs.filter((ref) => !isStash(ref));
  const cause = lands ? 'may move only its own branch' : 'worked while its worktree was changed from outside';
  if (commits.length > 0)
    notify('warning', `The sandboxed agent ${cause}. Its commits are kept as ${someOf(commits)}.`);
  for (const ref of refs.filter(isStash))
    notify('warning', `The sandboxed agent left a stash. This brings it back: git stash apply ${ref}`);
}

async function isUnmoved(context: Context, entry: Entry, before: Tips, own: string[]): Promise<boolean> {
  const now = await readTips(context.git, entry.adminDir);
  return (
    now.branch === before.branch &&
    now.head === before.head &&
    own.every((ref) => now.refs[ref] === before.refs[ref])
  );
}

/** On a branch that is not the agent's, `HEAD` would let our own next commit move that branch. */
async function moveHead(git: Git, { branch, head }: Tips, own: string[], fallback: string): Promise<void> {
  const wanted = branch !== undefined && own.includes(HEADS + branch) ? branch : head ? undefined : fallback;
  const current = await currentBranch(git);
  if (wanted !== undefined && wanted !== current) await pointHeadAt(git, wanted);
  if (wanted === undefined && (current !== undefined || head !== (await resolveCommit(git, 'HEAD'))))
    await changeRefs(git, [{ ref: 'HEAD', to: head }]);
}
