import type { Entry } from '../../model/entry.ts';
import type { PullRequest } from '../../model/pull-request.ts';
import { readForgeNotes } from '../../store/forge-notes.ts';
import type { Context } from '../core/context.ts';

/** Two questions can be missed before an answer counts as old. */
const FRESH_MS = 180_000;

/** Gives each worktree's pull request as it was last seen. It never asks the forge, and reads each file once. */
export function lastSeenPullRequests({ layout, host }: Context): (entry: Entry) => PullRequest | undefined {
  const read = new Map<string, ReturnType<typeof readForgeNotes>>();
  return ({ id, commonDir }) => {
    const notes = read.get(commonDir) ?? readForgeNotes(layout, commonDir);
    read.set(commonDir, notes);
    const seen = notes.pulls[id];
    if (!seen) return undefined;
    const { number, url, state, checks, review, title, head, base, at } = seen;
    const problem = notes.problem && [notes.problem.message, notes.problem.hint].filter(Boolean).join(' ');
    const isOld = state !== 'merged' && (problem || host.now() - at > FRESH_MS);
    return { number, url, state, checks, review, title, head, base, ...(isOld && { asOf: at, problem }) };
  };
}
