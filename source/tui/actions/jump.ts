import { isLive } from '../../model/entry.ts';
import type { WorktreeRecord } from '../../model/worktree.ts';
import type { ScreenName } from '../state/view.ts';
import type { Ui } from '../ui.ts';

/** Selects a worktree, or its snapshot if it has been removed. */
export function showWorktree(ui: Ui, id: string | undefined): void {
  const worktree = ui.lists.worktrees.find((row) => row.id === id);
  if (!worktree) {
    ui.say('It has no worktree.');
    return;
  }
  ui.view.show(isLive(worktree) ? 'Worktrees' : 'Snapshots');
  (isLive(worktree) ? ui.view.worktree : ui.view.snapshot).select(id);
}

export function showSession(ui: Ui, key: string | undefined): void {
  if (!ui.lists.sessions.some((row) => row.key === key)) {
    ui.say('It has no session.');
    return;
  }
  ui.view.show('Sessions');
  ui.view.session.select(key);
}

export function showOwner(ui: Ui, { id, name, ownerKind, ownerId }: WorktreeRecord): void {
  const card = ownerKind === 'workboard' && ui.lists.cards.find((row) => row.id === ownerId);
  const session = ui.lists.sessionIn(id);
  if (card) {
    ui.view.show('Board');
    ui.view.cardId = card.id;
  } else if (session) showSession(ui, session.key);
  else
    ui.say(
      ownerKind === 'manual'
        ? `${name} was made by hand: no session or card owns it.`
        : `The owner of ${name} is gone.`,
    );
}

/** Selects a worktree that has just appeared, unless the user has moved on to something else. */
export async function arriveAt(ui: Ui, id: string, from: ScreenName): Promise<void> {
  await ui.lists.load('worktrees');
  if (ui.view.screen === from && !ui.view.isFiltering && (from === 'Worktrees' || !ui.dialogs.current))
    showWorktree(ui, id);
}

/** The same for a session. A further question may be open, since it takes the keys whatever lies under it. */
export async function arriveAtSession(ui: Ui, key: string, from: ScreenName): Promise<void> {
  await ui.lists.load('sessions');
  if (ui.view.screen === from && !ui.view.isFiltering && !ui.dialogs.current?.type) showSession(ui, key);
}
