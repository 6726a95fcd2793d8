import type { CallOptions } from '../../api/client.ts';
import { hasCode } from '../../model/errors.ts';
import type { Notice } from '../../model/events.ts';
import { MESSAGE_LENGTH } from '../store/messages.ts';
import type { Store } from '../store/store.ts';
import { explain } from '../text/explain.ts';

/** Runs a task in the background, with its progress on show, then says what it returned or threw. */
export async function runJob(
  store: Store,
  label: string,
  task: (options: CallOptions) => Promise<string | undefined>,
  { isUndoable = false } = {},
): Promise<void> {
  const { jobs, lists, statuses, messages } = store;
  const undoableBefore = jobs.undoable;
  const remarks: Notice[] = [];
  const outcome = await jobs.run({ label, isUndoable }, remarks, task).then(
    (text) => ({ text, kind: 'done' as const }),
    (error) =>
      hasCode(error, 'interrupted')
        ? { text: `${label} was cancelled.`, kind: 'note' as const }
        : { text: explain(error), kind: 'failure' as const },
  );
  if (store.closed.aborted) return;
  const offers = isUndoable && jobs.undoable && jobs.undoable !== undoableBefore ? ['undo'] : [];
  // Not every gateway says when something has changed.
  await lists.load('worktrees', 'sessions', 'cards', 'suggestions');
  statuses.expire();
  const notable = remarks.filter(({ kind }) => kind === 'warning' || outcome.kind === 'done');
  const parts = [outcome.text ?? '', ...new Set(notable.map((remark) => remark.text))];
  const text = parts.join(parts.join(' ').length > MESSAGE_LENGTH ? '\n' : ' ').trim();
  const warns = outcome.kind !== 'failure' && remarks.some(({ kind }) => kind === 'warning');
  if (text) messages.say(text, warns ? 'warning' : outcome.kind, offers);
  store.changed();
}
