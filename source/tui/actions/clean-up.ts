import { count } from '../../model/text.ts';
import type { Cleanup } from '../../model/worktree.ts';
import { confirm } from '../dialogs/confirm.ts';
import { faint, type Line, strong } from '../text/line.ts';
import { bullet, paragraph } from '../text/wrap.ts';
import { explain, type Ui } from '../ui.ts';

const NO_PREVIEW =
  'This gateway cannot say beforehand what it would do. Cleanup snapshots and removes idle session and card worktrees, and drops expired snapshots.';

/** Shows what `gc` would do, then does it. */
export function previewCleanup(ui: Ui): void {
  const hasPreview = !ui.client.obstacle('worktrees.status');
  let plan: Cleanup | string | undefined = hasPreview ? undefined : NO_PREVIEW;
  const body = (width: number) => {
    if (plan === undefined) return [faint('Looking for what can go…')];
    return typeof plan === 'string' ? paragraph(plan, width) : describe(ui, plan, width);
  };
  const cleanUp = () =>
    ui.work('Cleaning up', async (options) => {
      const { removed, snapshotsPruned, orphansDeleted } = await ui.client.call('worktrees.gc', {}, options);
      return `Removed ${count(removed.length, 'idle worktree')}, ${count(snapshotsPruned, 'expired snapshot')} and ${count(orphansDeleted, 'leftover')}.`;
    });
  const obstacle = () => (plan === undefined ? 'The preview is not here yet.' : undefined);
  ui.dialogs.open(confirm(ui, { title: 'Clean up?', body, verb: 'clean up', obstacle, onYes: cleanUp }));
  if (!hasPreview) return;
  void ui.client
    .call('worktrees.gc', { dryRun: true, details: true })
    .catch(explain)
    .then((answer) => {
      plan = answer;
      ui.redraw.soon();
    });
}

function describe(
  { lists }: Ui,
  { removed, pruned = [], orphansDeleted, spared = [] }: Cleanup,
  width: number,
): Line[] {
  const nameOf = (id: string) => lists.worktrees.find((row) => row.id === id)?.name ?? id;
  const section = (title: string, items: string[]) =>
    items.length > 0 ? [strong(title), ...items.flatMap((item) => bullet('-', item, width))] : [];
  const going = [
    ...section('Idle, to be snapshotted and removed', removed.map(nameOf)),
    ...section('Expired snapshots, to be dropped for good', pruned.map(nameOf)),
    ...(orphansDeleted > 0
      ? [strong(`${count(orphansDeleted, 'leftover')} with no work in it, to be deleted`)]
      : []),
  ];
  return [
    ...(going.length > 0 ? going : ['Nothing is idle or expired.']),
    ...section(
      'Spared',
      spared.map(({ name, why }) => `${name}: ${why}`),
    ),
  ];
}
