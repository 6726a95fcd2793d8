import { describeLeftOut, describeWork } from '../../../model/checkpoint.ts';
import type { WorktreeRecord } from '../../../model/worktree.ts';
import type { Store } from '../../store/store.ts';
import { TextField } from '../form/fields.ts';
import { Form } from '../form/index.tsx';

export function askForCheckpoint(store: Store, { id, name }: WorktreeRecord): void {
  const label = new TextField('Label', { placeholder: 'optional' });
  store.dialogs.open(
    new Form(store, {
      title: `Checkpoint ${name}`,
      fields: [label],
      verb: 'checkpoint',
      check: () => `Taking a checkpoint of ${name}`,
      async send(options) {
        const params = { id, label: label.value || undefined };
        const turn = await store.client.call('worktrees.checkpoint', params, options);
        const leftOut = turn.leftOut ? ` Not in it: ${describeLeftOut(turn.leftOut)}` : '';
        return `Checkpoint ${turn.n} of ${name}: ${describeWork(turn)}.${leftOut}`;
      },
    }),
  );
}
