import { checkName } from '../../../model/names.ts';
import type { WorktreeRecord } from '../../../model/worktree.ts';
import { arriveAt } from '../../actions/jump.ts';
import type { Store } from '../../store/store.ts';
import { TextField } from '../form/fields.ts';
import { Form } from '../form/index.tsx';

export type Snapshot = Pick<WorktreeRecord, 'id' | 'name'>;

export function renameForm(store: Store, { id, name: oldName }: Snapshot, intro?: string): Form {
  const name = new TextField('New name', { value: `${oldName.slice(0, 62)}-2` });
  return new Form(store, {
    title: `Restore ${oldName} under another name`,
    intro,
    fields: [name],
    verb: 'restore',
    check: () => `Restoring ${checkName(name.value)}`,
    async send(options) {
      await store.client.call('worktrees.restore', { id, name: name.value }, options);
      await arriveAt(store, id, 'Snapshots');
      return `Restored ${oldName} as ${name.value}.`;
    },
  });
}
