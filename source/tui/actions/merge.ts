import type { CallOptions } from '../../api/client.ts';
import type { MergeResult } from '../../model/merge.ts';
import { printableOutput } from '../../model/text.ts';
import type { WorktreeRecord } from '../../model/worktree.ts';
import type { MergeRequest } from '../dialogs/merge/merge-box.tsx';
import { report } from '../dialogs/report/index.tsx';
import type { Dialog } from '../store/dialogs.ts';
import type { Store } from '../store/store.ts';
import { arriveAtSession } from './jump.ts';
import { runJob } from './run-job.ts';

export function merge(
  store: Store,
  worktree: WorktreeRecord,
  request: MergeRequest,
  previewAgain: () => Dialog,
): Promise<void> {
  const { id, name } = worktree;
  const land = async (options: CallOptions) => {
    const {
      outcome,
      into,
      checkOutput = '',
    } = await store.client.call('worktrees.merge', { ...request, id }, options);
    if (outcome === 'merged') {
      store.jobs.undoable = { what: 'merge', worktrees: [worktree] };
      return `Merged ${name} into ${into}; ${store.keymap.keyOf('undo')} to undo.`;
    }
    // Otherwise the target has moved since the dry run, and a new one shows how things stand.
    const failedCheck = report(`The check failed, so ${name} was not merged`, printableOutput(checkOutput), {
      opensAtEnd: true,
    });
    store.dialogs.queue(outcome === 'check-failed' ? failedCheck : previewAgain());
    return undefined;
  };
  return runJob(store, `Merging ${name}`, land, { isUndoable: true });
}

export function handToAgent(
  store: Store,
  { id, name }: WorktreeRecord,
  { into, conflicts = [] }: Pick<MergeResult, 'into' | 'conflicts'>,
  next = ` Merge ${name} again when it has finished.`,
): Promise<void> {
  const from = store.view.screen;
  return runJob(store, `Handing ${name} to its agent`, async (options) => {
    const { key } = await store.client.call('worktrees.handOver', { id, into, files: conflicts }, options);
    await arriveAtSession(store, key, from);
    return `Handed the conflict to the agent.${next}`;
  });
}
