import { CoppiceError } from '../../../model/errors.ts';
import { arriveAt } from '../../actions/jump.ts';
import type { Store } from '../../store/store.ts';
import { fullPath } from '../../text/path.ts';
import { Picker, TextField } from '../form/fields.ts';
import { Form } from '../form/index.tsx';
import { repositoryFields } from '../form/repository-fields.ts';

export function askToOpen(store: Store): void {
  const { client, host, view } = store;
  const from = view.screen;
  const { repository, branches } = repositoryFields(store);
  const branch = new Picker('Branch', branches, { free: true });
  const name = new TextField('Name', { placeholder: 'if left empty, from the branch' });
  store.dialogs.open(
    new Form(store, {
      title: 'Open a branch or pull request',
      intro: "Choose or type a branch, or type a pull request's number, as in #214.",
      fields: [repository, branch, name],
      focus: branch,
      verb: 'open',
      check() {
        if (!branch.value) throw new CoppiceError('usage', 'Give a branch, or a number such as #214.');
        return `Opening ${branch.value}`;
      },
      async send(options) {
        const number = /^[#!]([1-9]\d{0,8})$/.exec(branch.value)?.[1];
        const wanted = number ? { pr: Number(number) } : { branch: branch.value };
        const where = { repoRoot: fullPath(repository.value, host), name: name.value || undefined };
        const opened = await client.call('worktrees.open', { ...where, ...wanted }, options);
        await arriveAt(store, opened.id, from);
        return `Opened ${opened.branch} as ${opened.name}.`;
      },
    }),
  );
}
