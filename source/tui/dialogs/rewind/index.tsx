import { describePoint } from '../../../model/checkpoint.ts';
import { someOf } from '../../../model/text.ts';
import type { WorktreeRecord } from '../../../model/worktree.ts';
import { runJob } from '../../actions/run-job.ts';
import { clamp } from '../../store/cursor.ts';
import type { Dialog } from '../../store/dialogs.ts';
import type { Store } from '../../store/store.ts';
import { explain } from '../../text/explain.ts';
import { closing } from '../confirm/index.tsx';
import { type Point, paramsOf, pointsOf } from './points.ts';
import { RewindBox } from './rewind-box.tsx';

export const REWIND = {
  name: 'rewind',
  keys: ['w'],
  label: 'rewind',
  help: 'Rewind it to a turn, after a dry run',
  needs: 'worktrees.rewind' as const,
};

/** `about` is the turn that the user is reading. */
export async function askToRewind(store: Store, worktree: WorktreeRecord, about?: number): Promise<void> {
  const { client, dialogs, keymap, messages } = store;
  let points: Point[] = [];
  let position = 0;
  const step = (by: number) => () => {
    position = clamp(position + by, 0, points.length - 1);
  };
  const dialog: Dialog = {
    render: () => <RewindBox worktree={worktree} points={points} position={position} />,
    choices() {
      const point = points[position];
      const run = closing(store, () => point && rewind(store, worktree, point));
      return [
        {
          keys: ['y'],
          label: 'rewind',
          obstacle: point ? undefined : 'Its turns are still being read.',
          run,
        },
        { keys: [...keymap.keysOf('down'), 'down'], label: 'earlier', run: step(1) },
        { keys: [...keymap.keysOf('up'), 'up'], label: 'later', run: step(-1) },
        { keys: keymap.keysOf('first'), label: '', run: step(-points.length) },
        { keys: keymap.keysOf('last'), label: '', run: step(points.length) },
        { keys: ['n'], label: '', run: () => dialogs.close() },
      ];
    },
  };
  dialogs.open(dialog);
  try {
    const { turns } = await client.call('worktrees.turns', { id: worktree.id });
    ({ points, offered: position } = pointsOf(turns, about));
    if (points.length === 0) messages.say(`${worktree.name} has had no turn, so there is nothing to rewind.`);
  } catch (error) {
    messages.say(explain(error), 'failure');
  }
  if (points.length === 0 && dialogs.current === dialog) dialogs.close();
  store.changed();
}

function rewind(store: Store, worktree: WorktreeRecord, point: Point): Promise<void> {
  const { id, name } = worktree;
  return runJob(
    store,
    `Rewinding ${name}`,
    async (options) => {
      const { changed, pushedTo } = await store.client.call(
        'worktrees.rewind',
        { id, ...paramsOf(point) },
        options,
      );
      if (!changed) return `Nothing to rewind: ${name} is there already.`;
      store.jobs.undoable = { what: 'rewind', worktrees: [worktree] };
      const pushed = pushedTo.length > 0 ? ` Its pushed commits stay on ${someOf(pushedTo)}.` : '';
      return `Rewound ${name} to ${describePoint(point)}; ${store.keymap.keyOf('undo')} to undo.${pushed}`;
    },
    { isUndoable: true },
  );
}
