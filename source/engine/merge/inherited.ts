import { type Commit, listCommits } from '../../git/merge.ts';
import { readReflog } from '../../git/reflog.ts';
import { HEADS, REMOTES } from '../../git/refs.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { count, someOf } from '../../model/text.ts';
import { type Tips, targetTips } from '../branches/divergence.ts';
import { gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';

/** Commits that would land with a worktree though they are not its work, newest first. */
export type Inherited = {
  /** The target had these, and has let them go since the worktree began. */
  dropped: Commit[];
  /** The target has yet to get these: it is behind its remote, or the worktree began elsewhere. */
  ahead: Commit[];
};

type Merge = { into: string; before: string; tip: string };

export async function findInherited(
  context: Context,
  entry: Entry,
  { into, before, tip }: Merge,
  tips: Tips,
): Promise<Inherited> {
  const git = gitOf(context, entry);
  const lacking = async (commits: readonly string[]) => {
    const others = commits.filter((commit) => commit !== before);
    return new Set((await listCommits(git, others, before)).map(({ id }) => id));
  };
  const { began, since } = await formerTips(context, entry, into);
  const syncedTo = into === entry.target ? (entry.synced ?? []) : [];
  const [inBase, onRemote] = await Promise.all([
    lacking([entry.baseCommit]),
    lacking(targetTips({ ...entry, target: into }, tips)),
  ]);
  const wasHeld = [...began, ...since, ...syncedTo].some((commit) => commit !== before);
  if (!wasHeld && inBase.size + onRemote.size === 0) return { dropped: [], ahead: [] };

  const incoming = await listCommits(git, [tip], before);
  const ids = new Set(incoming.map(({ id }) => id));
  // Any other commit made on the target may lie on an undone merge of this worktree's own work.
  const held = await lacking([...began, ...since.filter((commit) => ids.has(commit) && !inBase.has(commit))]);
  const synced = await lacking(syncedTo.filter((commit) => ids.has(commit)));
  const beganOnRemote = into === entry.target && tips.has(REMOTES + entry.baseRef);
  const isDropped = ({ id }: Commit) =>
    held.has(id) || ((inBase.has(id) ? beganOnRemote : synced.has(id)) && !onRemote.has(id));
  return {
    dropped: incoming.filter(isDropped),
    ahead: incoming.filter(
      (commit) => !isDropped(commit) && (inBase.has(commit.id) || onRemote.has(commit.id)),
    ),
  };
}

/** Reflog entries for commits that came to a branch otherwise than by a merge of local work, with their time. */
const MADE_THERE = /> (\d+) \S+\t(?:commit|pull|cherry-pick|revert|am)\b/;

/** Where the target stood when the worktree began, and the commits that it has gained since. */
async function formerTips(context: Context, entry: Entry, into: string) {
  const beganOnTarget = entry.baseRef === entry.target || entry.baseRef === 'HEAD';
  const start = entry.targetCommit ?? (beganOnTarget ? entry.baseCommit : undefined);
  if (!start) return { began: [], since: [] };
  const rows = (await readReflog(gitOf(context, entry), entry.commonDir, HEADS + into)).split('\n');
  const tipOf = (row: string) => row.split(' ')[1] ?? '';
  // A reflog follows its branch through a rename.
  const at = rows.findIndex((row) => tipOf(row) === start);
  const isLater = (row: string) => Number(MADE_THERE.exec(row)?.[1]) >= Math.floor(entry.createdAt / 1000);
  const later = at < 0 ? [] : rows.slice(at + 1).filter(isLater);
  return { began: at >= 0 || into === entry.target ? [start] : [], since: later.map(tipOf) };
}

/** Those of `commits` that are not the parent of another. */
export function newestOf(commits: readonly Commit[]): string[] {
  const parents = new Set(commits.flatMap((commit) => commit.parents));
  return commits.map(({ id }) => id).filter((id) => !parents.has(id));
}

export function nameCommits(commits: readonly Commit[]): string {
  const names = commits.map(({ id, subject }) => `${id.slice(0, 8)} "${subject.slice(0, 60)}"`);
  return `${count(commits.length, 'commit')} (${someOf(names)})`;
}

export function wouldBringBack(entry: Entry, into: string, dropped: readonly Commit[]): CoppiceError {
  return new CoppiceError(
    'refused',
    `"${entry.name}" was not merged: it would bring back ${nameCommits(dropped)} that ${into} has dropped since it began.`,
    `"coppice merge ${entry.name} --squash" lands its own work alone, and so does --rebase.`,
  );
}
