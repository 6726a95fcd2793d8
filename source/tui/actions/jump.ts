import { isLive } from '../../model/entry.ts';
import type { WorktreeRecord } from '../../model/worktree.ts';
import { tasksOf } from '../data/tasks.ts';
import type { Store } from '../store/store.ts';

/** Selects a worktree, or its snapshot if it has been removed. */
export function showWorktree(store: Store, id: string | undefined): void {
  const worktree = store.lists.worktrees.find((row) => row.id === id);
  if (!worktree) {
    store.messages.say('It has no worktree.');
    return;
  }
  store.view.show(isLive(worktree) ? 'Worktrees' : 'Snapshots', id);
}

export function showSession({ lists, view, messages }: Store, key: string | undefined): void {
  const task = tasksOf(lists, () => true).find(({ session }) => session && session.key === key);
  if (!task) {
    messages.say('It has no session.');
    return;
  }
  view.show('Worktrees', task.id);
  view.keep(task.id);
  view.tab = 'Agent';
}

export async function showOwner(
  store: Store,
  { id, name, ownerKind, ownerId }: WorktreeRecord,
): Promise<void> {
  const findCard = () => store.lists.cards.find((row) => row.id === ownerId);
  // The cards are read only after the first frame.
  if (ownerKind === 'workboard' && !findCard()) await store.lists.load('cards');
  const card = ownerKind === 'workboard' && findCard();
  const session = store.lists.sessionIn(id);
  if (card) store.view.show('Board', card.id);
  else if (session) showSession(store, session.key);
  else
    store.messages.say(
      ownerKind === 'manual'
        ? `${name} was made by hand: no session or card owns it.`
        : `The owner of ${name} is gone.`,
    );
}

/** Selects a worktree that has just appeared, unless the user has moved on to something else. */
export async function arriveAt(store: Store, id: string, from: string): Promise<void> {
  await store.lists.load('worktrees');
  if (
    store.view.screen === from &&
    !store.view.isFiltering &&
    (from === 'Worktrees' || !store.dialogs.current)
  )
    showWorktree(store, id);
}

/** The same for a session. A further question may be open, since it takes the keys whatever lies under it. */
export async function arriveAtSession(store: Store, key: string, from: string): Promise<void> {
  await store.lists.load('worktrees', 'sessions');
  if (store.view.screen === from && !store.view.isFiltering && !store.dialogs.current?.type)
    showSession(store, key);
}
