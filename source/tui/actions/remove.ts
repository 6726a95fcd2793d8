import type { CallOptions } from '../../api/client.ts';
import { messageOf } from '../../model/errors.ts';
import { count } from '../../model/text.ts';
import type { Removal, WorktreeRecord } from '../../model/worktree.ts';
import { confirm } from '../dialogs/confirm.ts';
import { faint, strong } from '../text/line.ts';
import { bullet, paragraph } from '../text/wrap.ts';
import type { Ui } from '../ui.ts';
import { actOnEach, namesOf } from './each.ts';

export function askToRemove(ui: Ui, worktrees: WorktreeRecord[]): void {
  const stakes = new Map<string, string[]>();
  const describe = ({ id, name }: WorktreeRecord, width: number) => {
    const atStake = stakes.get(id);
    const lines = atStake?.flatMap((phrase) => bullet('!', phrase, width, 'warning')) ?? [
      faint('Looking for what is at stake…'),
    ];
    return [
      ...(worktrees.length > 1 ? [strong(name)] : []),
      ...(lines.length > 0
        ? lines
        : bullet('✓', 'Nothing is at stake: it holds no work of its own.', width, 'good')),
    ];
  };
  const dialog = confirm(ui, {
    title: `Remove ${worktrees.length > 1 ? count(worktrees.length, 'worktree') : namesOf(worktrees)}?`,
    body: (width) => worktrees.flatMap((worktree) => describe(worktree, width)),
    foot: (width) =>
      ui.client.restoresExactly
        ? paragraph(
            'A snapshot is taken first. Until it expires, it brings back everything but rebuildable caches.',
            width,
          )
        : paragraph(
            'A snapshot is taken first, but this gateway does not bring back ignored files, or what is staged.',
            width,
            'warning',
          ),
    verb: 'remove',
    onYes: () => remove(ui, worktrees, false),
  });
  ui.dialogs.open(dialog);
  void (async () => {
    for (const { id } of worktrees) {
      if (ui.dialogs.current !== dialog) return;
      stakes.set(id, await whatIsAtStake(ui, id));
      ui.redraw.soon();
    }
  })();
}

async function whatIsAtStake({ client }: Ui, id: string): Promise<string[]> {
  if (client.obstacle('worktrees.show')) return ['This gateway does not say what is at stake.'];
  try {
    const { atStake = [], lock } = (await client.call('worktrees.show', { id, size: false })).status;
    return [
      ...(lock ? [`it is locked (${lock.reason}), and cannot be removed until that ends`] : []),
      ...atStake,
    ];
  } catch (error) {
    return [`What is at stake is unknown: ${messageOf(error)}`];
  }
}

function remove(ui: Ui, worktrees: WorktreeRecord[], force: boolean): Promise<void> {
  ui.view.marked.clear();
  const results = new Map<string, Removal>();
  const removeAll = (options: CallOptions) => {
    const removeOne = async (worktree: WorktreeRecord) => {
      const result = await ui.client.call(
        'worktrees.remove',
        { id: worktree.id, ...(force && { force }) },
        options,
      );
      results.set(worktree.id, result);
      if (!result.removed) offerForce(ui, worktree, result.snapshotError);
      return result.removed;
    };
    return actOnEach(worktrees, options, removeOne, (removed) => {
      const restorable = removed.filter(({ id }) => !results.get(id)?.snapshotError);
      ui.undoable = restorable.length > 0 ? { what: 'removal', worktrees: restorable } : undefined;
      const undo = ui.client.restoresExactly
        ? '; u to undo.'
        : '; u to undo, but for ignored and staged files.';
      const ending = ui.undoable ? undo : ', without a snapshot.';
      return `Removed ${namesOf(removed)}${ending}`;
    });
  };
  return ui.work(`Removing ${namesOf(worktrees)}`, removeAll, { isUndoable: true });
}

/** Its key is not `y`, which has just been pressed for something that could be undone. */
function offerForce(ui: Ui, worktree: WorktreeRecord, cause = 'No reason was given.'): void {
  const warning = ui.client.restoresExactly
    ? 'Forcing removes it without a snapshot. Its branch is kept, but uncommitted and ignored files are lost for good.'
    : 'Forcing removes it without a snapshot. Uncommitted and ignored files are lost for good, and its branch may be too.';
  ui.dialogs.queue(
    confirm(ui, {
      title: `The snapshot of ${worktree.name} failed, so it was not removed`,
      body: (width) => paragraph(cause, width),
      foot: (width) => paragraph(warning, width, 'bad'),
      verb: 'force the removal',
      keys: ['f'],
      onYes: () => remove(ui, [worktree], true),
    }),
  );
}
