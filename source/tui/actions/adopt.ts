import type { UnmanagedWorktree } from '../../model/worktree.ts';
import { Picker } from '../dialogs/fields.ts';
import { Form } from '../dialogs/form.ts';
import { fullPath, shortPath } from '../text/path.ts';
import type { Ui } from '../ui.ts';
import { arriveAt } from './jump.ts';

export function adoptable({ statuses, lists }: Ui): UnmanagedWorktree[] {
  return statuses.unmanaged.filter(({ path }) => !lists.worktrees.some((row) => row.path === path));
}

export function askToAdopt(ui: Ui): void {
  const found = adoptable(ui).map(({ path, branch }) => ({ value: shortPath(path, ui.host), note: branch }));
  const path = new Picker('Path', () => found, { value: found[0]?.value, free: true });
  ui.dialogs.open(
    new Form(ui, {
      title: 'Adopt a git worktree',
      intro: 'It stays where it is, and becomes a manual worktree. Until then Coppice never touches it.',
      fields: [path],
      verb: 'adopt',
      check: () => 'Adopting',
      async send(options) {
        const { id, name } = await ui.client.call(
          'worktrees.adopt',
          { path: fullPath(path.value, ui.host) },
          options,
        );
        await arriveAt(ui, id, 'Worktrees');
        return `Adopted ${name}.`;
      },
    }),
  );
}
