import { count } from '../../../model/text.ts';
import { runJob } from '../../actions/run-job.ts';
import { confirm } from '../../dialogs/confirm/index.tsx';
import type { Row } from '../../diff/file-view.ts';
import type { Store } from '../../store/store.ts';
import { load } from './load.ts';
import { hunkOf } from './moving.ts';
import type { Review } from './review.ts';

export const selectedHunks = ({ selection }: Review) => [
  ...new Set(selection.flatMap((row) => hunkOf(row) ?? [])),
];

/** With no `hunks`, the whole of the file's change. */
export function askToDiscard(store: Store, review: Review, row: Row, hunks?: number[]): void {
  const { diff } = row.file;
  const { path, oldPath, version } = diff;
  const { worktree, scope } = review;
  const lines = hunks?.flatMap((number) => diff.hunks[number]?.lines ?? []);
  const amount = (kind: 'added' | 'deleted') =>
    lines?.filter((line) => line.kind === kind).length ?? diff[kind];
  const what = !hunks ? `the change to ${path}` : `${count(hunks.length, 'hunk')} of ${path}`;
  const effects = [
    diff.change === 'added' && 'The file is deleted.',
    diff.change === 'deleted' && 'The file comes back.',
    !hunks && oldPath !== undefined && `It gets the name ${oldPath} again.`,
    amount('added') + amount('deleted') > 0 &&
      `Lines taken out: ${amount('added')}. Lines put back: ${amount('deleted')}.`,
    `No commit changes, and ${store.keymap.keyOf('undo')} undoes it.`,
  ];
  const discard = async (options: Parameters<Store['client']['call']>[2]) => {
    await store.client.call(
      'review.discard',
      { id: worktree.id, scope, path, oldPath, version, hunks },
      options,
    );
    store.jobs.undoable = { what: 'discard', worktrees: [worktree] };
    review.discarded = row;
    await load(store, review);
    const stays = typeof scope === 'number' ? ' The turn still shows it.' : '';
    return `Discarded ${what}; ${store.keymap.keyOf('undo')} to undo.${stays}`;
  };
  store.dialogs.open(
    confirm(store, {
      title: `Discard ${what}?`,
      text: effects.filter(Boolean).join(' '),
      verb: 'discard',
      onYes: () => runJob(store, 'Discarding', discard, { isUndoable: true }),
    }),
  );
}
