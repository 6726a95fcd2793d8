import { count } from '../../../model/text.ts';
import type { Cleanup, WorktreeRecord } from '../../../model/worktree.ts';
import { DialogBox, useDialogSize } from '../../components/dialog-box.tsx';
import { useLists } from '../../hooks/use-store.ts';
import { faint, type Line, strong } from '../../text/line.ts';
import { bullet, paragraph } from '../../text/wrap.ts';

/** `plan` is absent while it is awaited, and a text where there can be none. */
export function CleanUpBox({ plan }: { plan: Cleanup | string | undefined }) {
  const { width } = useDialogSize();
  const { worktrees } = useLists();
  const body =
    typeof plan === 'object'
      ? describe(plan, worktrees, width)
      : plan === undefined
        ? [faint('Looking for what can go…')]
        : paragraph(plan, width);
  return <DialogBox title="Clean up?" body={body} />;
}

function describe(
  { removed, pruned = [], orphansDeleted, spared = [] }: Cleanup,
  worktrees: readonly WorktreeRecord[],
  width: number,
): Line[] {
  const nameOf = (id: string) => worktrees.find((row) => row.id === id)?.name ?? id;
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
