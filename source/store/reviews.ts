import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import type { Comment } from '../model/review.ts';
import { exists, listFolder, writeDurably } from '../system/files.ts';
import { withLock } from '../system/locks.ts';
import type { Layout } from './layout.ts';
import { readVersioned, writeVersioned } from './versioned.ts';

/** Its file and lines are those at the time of writing, in the content that `blob` names. */
export type StoredComment = Comment & { blob?: string };

/** `viewed` has the versions of the files' diffs that were marked, oldest first. */
export type Review = { comments: StoredComment[]; lastComment: number; viewed: string[] };

// A review lies among the worktree's checkpoints, and so lasts as long as they do.
const fileOf = (layout: Layout, id: string) => join(layout.checkpoints(id), 'review.json');

/** Commented content is kept here and not in git, where it might be a secret and would need a pin. */
export const blobPath = (layout: Layout, id: string, blob = '') =>
  join(layout.checkpoints(id), 'commented', blob);

export const blobNameOf = (content: Buffer) => createHash('sha256').update(content).digest('hex');

export function readReview(layout: Layout, id: string): Review {
  return { comments: [], lastComment: 0, viewed: [], ...readVersioned<Review>(fileOf(layout, id)) };
}

/** `change` edits the latest review in place. It may name `content` as a comment's blob. */
export function updateReview<Result>(
  layout: Layout,
  id: string,
  change: (review: Review) => Result,
  content?: Buffer,
): Promise<Result> {
  return withLock(layout.locks(`review-${id}`), () => {
    const review = readReview(layout, id);
    const result = change(review);
    const kept = content && blobPath(layout, id, blobNameOf(content));
    if (kept && !exists(kept)) writeDurably(kept, content);
    writeVersioned(fileOf(layout, id), review);
    const used = new Set(review.comments.map(({ blob }) => blob));
    for (const blob of listFolder(blobPath(layout, id)))
      if (!used.has(blob)) fs.rmSync(blobPath(layout, id, blob), { force: true });
    return result;
  });
}
