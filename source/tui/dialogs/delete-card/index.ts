import type { Card } from '../../../model/card.ts';
import { runJob } from '../../actions/run-job.ts';
import type { Store } from '../../store/store.ts';
import { confirm } from '../confirm/index.tsx';

export function askToDeleteCard(store: Store, { id, title }: Card): void {
  const remove = () =>
    runJob(store, 'Deleting the card', async (options) => {
      await store.client.call('workboard.cards.delete', { id }, options);
      return `Deleted "${title}".`;
    });
  const text =
    'Cards that wait for it wait no more. Its worktree is removed only if it holds no work of its own.';
  store.dialogs.open(
    confirm(store, { title: `Delete the card "${title}"?`, text, verb: 'delete', onYes: remove }),
  );
}
