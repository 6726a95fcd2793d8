import type { UnmanagedWorktree } from '../../../model/worktree.ts';
import { arriveAt } from '../../actions/jump.ts';
import type { Store } from '../../store/store.ts';
import { fullPath, shortPath } from '../../text/path.ts';
import { Picker } from '../form/fields.ts';
import { Form } from '../form/index.tsx';

export function adoptable({ statuses, lists }: Store): UnmanagedWorktree[] {
  return statuses.unmanaged.filter(({ path }) => !lists.worktrees.some((row) => row.path === path));
}

export function askToAdopt(store: Store): void {
  const found = adoptable(store).map(({ path, branch }) => ({
    value: shortPath(path, store.host),
    note: branch,
  }));
  const path = new Picker('Path', () => found, { value: found[0]?.value, free: true });
  store.dialogs.open(
    new Form(store, {
      title: 'Adopt a git worktree',
      intro: 'It stays where it is, and becomes a manual worktree. Until then Coppice never touches it.',
      fields: [path],
      verb: 'adopt',
      check: () => 'Adopting',
      async send(options) {
        const { id, name } = await store.client.call(
          'worktrees.adopt',
          { path: fullPath(path.value, store.host) },
          options,
        );
        await arriveAt(store, id, 'Worktrees');
        return `Adopted ${name}.`;
      },
    }),
  );
}
