import type { DiffScope, ReviewDiff } from '../../../model/review.ts';
import type { WorktreeRecord } from '../../../model/worktree.ts';
import { totalsOf } from '../../diff/describe.ts';
import { prism } from '../../diff/syntax.ts';
import type { Store } from '../../store/store.ts';
import { explain } from '../../text/explain.ts';
import { lastReview, Review, SCREEN } from './review.ts';

const LOOK_EVERY_MS = 2000;
/** Where looking is slow, it rests for this many times as long as it took. */
const REST = 10;

/** Coming back to the same worktree finds the scope and the place as they were. */
export function openReview(store: Store, worktree: WorktreeRecord, scope?: DiffScope): Promise<void> {
  const slot = lastReview(store);
  const last = slot.review?.worktree;
  const isSame = last?.id === worktree.id && last.removedAt === worktree.removedAt;
  const review = (isSame && slot.review) || new Review(worktree);
  slot.review = review;
  store.view.show(SCREEN);
  const loading = load(store, review, scope);
  // The highlighter loads while git works.
  setTimeout(prism, 1).unref();
  return loading;
}

/** Reads a scope's diff and shows it. */
export async function load(store: Store, review: Review, scope = review.scope): Promise<void> {
  const { client } = store;
  const { id } = review.worktree;
  const read = ++review.reads;
  if (scope !== review.scope) {
    review.scope = scope;
    review.show(undefined);
  }
  review.problem = undefined;
  const known = review.comments;
  try {
    const [diff, { comments }] = await Promise.all([
      client.call('review.diff', { id, scope }, { signal: store.closed }),
      client.call('comments.list', { id }),
    ]);
    if (read !== review.reads) return;
    review.totals = totalsOf(diff.files);
    // A comment that was written while the diff was read is not in this answer.
    review.show(diff, review.comments === known ? comments : review.comments);
  } catch (error) {
    if (read !== review.reads) return;
    review.problem = explain(error);
    review.show(undefined);
  }
  store.redraw.now();
}

export async function loadComments(store: Store, review: Review): Promise<void> {
  const [{ comments }] = await Promise.all([
    store.client.call('comments.list', { id: review.worktree.id }),
    lookForNewer(store, review),
  ]);
  review.setComments(comments);
  store.redraw.now();
}

/** Keeps looking until the function that it returns is called. */
export function watchForNewer(store: Store, review: Review): () => void {
  let timer: NodeJS.Timeout | undefined;
  const look = async () => {
    const startedAt = performance.now();
    if (review.problem) await load(store, review);
    else if (!store.view.isHandedOver) await lookForNewer(store, review);
    timer &&= setTimeout(look, Math.max(LOOK_EVERY_MS, (performance.now() - startedAt) * REST)).unref();
  };
  timer = setTimeout(look, LOOK_EVERY_MS).unref();
  return () => {
    clearTimeout(timer);
    timer = undefined;
  };
}

/** A commit or a touch changes the stamp and not the diff, so the diff is compared before anything is said. */
export async function lookForNewer({ client, redraw }: Store, review: Review): Promise<void> {
  const { diff, scope, worktree, hasNewer } = review;
  if (!diff || hasNewer) return;
  try {
    const { stamp } = await client.call('review.stamp', { id: worktree.id, scope });
    if (stamp === diff.stamp) return;
    const latest = await client.call('review.diff', { id: worktree.id, scope });
    if (review.diff !== diff) return;
    if (versionsOf(latest) === versionsOf(diff)) diff.stamp = latest.stamp;
    else review.hasNewer = true;
    redraw.soon();
  } catch {
    // The header says when the gateway is away, and the next read says anything else.
  }
}

const versionsOf = ({ files }: ReviewDiff) => files.map(({ version }) => version).join();
