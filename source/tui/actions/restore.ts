import { hasCode, messageOf } from '../../model/errors.ts';
import { checkName } from '../../model/names.ts';
import type { WorktreeRecord } from '../../model/worktree.ts';
import { confirm } from '../dialogs/confirm.ts';
import { TextField } from '../dialogs/fields.ts';
import { Form } from '../dialogs/form.ts';
import { bullet, paragraph } from '../text/wrap.ts';
import type { Ui } from '../ui.ts';
import { actOnEach, namesOf } from './each.ts';
import { arriveAt } from './jump.ts';

type Snapshot = Pick<WorktreeRecord, 'id' | 'name'>;

export function restore(ui: Ui, snapshots: Snapshot[]): Promise<void> {
  const from = ui.view.screen;
  ui.view.marked.clear();
  return ui.work(`Restoring ${namesOf(snapshots)}`, (options) => {
    const restoreOne = async (snapshot: Snapshot) => {
      try {
        await ui.client.call('worktrees.restore', { id: snapshot.id }, options);
      } catch (error) {
        if (!hasCode(error, 'taken') || ui.client.obstacle('worktrees.status')) throw error;
        ui.dialogs.queue(renameForm(ui, snapshot, messageOf(error).replace(/ Use "restore --name.*/, '')));
        return false;
      }
      await arriveAt(ui, snapshot.id, from);
      return true;
    };
    const less = ui.client.restoresExactly ? '' : ', without ignored and staged files';
    return actOnEach(snapshots, options, restoreOne, (restored) => `Restored ${namesOf(restored)}${less}.`);
  });
}

export function renameForm(ui: Ui, { id, name: oldName }: Snapshot, intro?: string): Form {
  const name = new TextField('New name', { value: `${oldName.slice(0, 62)}-2` });
  return new Form(ui, {
    title: `Restore ${oldName} under another name`,
    intro,
    fields: [name],
    verb: 'restore',
    check: () => `Restoring ${checkName(name.value)}`,
    async send(options) {
      await ui.client.call('worktrees.restore', { id, name: name.value }, options);
      await arriveAt(ui, id, 'Snapshots');
      return `Restored ${oldName} as ${name.value}.`;
    },
  });
}

export function askToPurge(ui: Ui, snapshots: Snapshot[]): void {
  const purge = () => {
    ui.view.marked.clear();
    return ui.work(`Purging ${namesOf(snapshots)}`, (options) => {
      const purgeOne = async ({ id }: Snapshot) =>
        (await ui.client.call('worktrees.purge', { id }, options)).purged;
      return actOnEach(snapshots, options, purgeOne, (purged) => `Purged ${namesOf(purged)}.`);
    });
  };
  ui.dialogs.open(
    confirm(ui, {
      title: 'Purge for good?',
      body: (width) => snapshots.flatMap(({ name }) => bullet('-', name, width)),
      foot: (width) =>
        paragraph('Work that is only in a snapshot goes with it. This cannot be undone.', width, 'bad'),
      verb: 'purge',
      onYes: purge,
    }),
  );
}
