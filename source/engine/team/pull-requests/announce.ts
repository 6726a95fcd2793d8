import type { Entry } from '../../../model/entry.ts';
import { type Found, isOpen } from '../../../model/pull-request.ts';
import { describePullRequest } from '../../../model/pull-request-text.ts';
import type { Context } from '../../core/context.ts';
import { logEvent } from '../../core/stage.ts';
import { tell } from '../../sessions/attention.ts';

type Change = { entry: Entry; before: Found | undefined; pull: Found; wasFailing: boolean };

/** Logs a change, which makes every UI read the row again, and tells a person of what needs them. */
export function announce(context: Context, { entry, before, pull, wasFailing }: Change): void {
  const [was, text] = [before, pull].map((one) => one && describePullRequest(one, context.host.now()));
  if (was !== text || before?.head !== pull.head || wasFailing)
    logEvent(context, 'pull-request', entry, { detail: text });
  const earlier = before?.number === pull.number ? before : undefined;
  // What it had when its branch was opened here is not news.
  const wasOpened = entry.foreignBranch || entry.pullRequestNumber === pull.number;
  if (!isOpen(pull) || (wasOpened && !earlier)) return;
  const news = { name: entry.name, worktreeId: entry.id, text };
  if (pull.checks === 'failing' && (earlier?.checks !== 'failing' || earlier.head !== pull.head))
    tell(context, { event: 'checks-failed', ...news });
  if (pull.reviews.some((review) => !earlier?.reviews.includes(review)))
    tell(context, { event: 'review', ...news });
}
