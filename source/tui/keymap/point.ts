import { WHEEL_ROWS } from '../store/scroll.ts';
import type { Store } from '../store/store.ts';
import type { Point } from '../store/targets.ts';
import { isTooSmall } from '../terminal/terminal.ts';
import { move } from './moving.ts';

/** The mouse selects and scrolls. It never answers a dialog, and nothing that it does needs undoing. */
export function point(store: Store, button: string, where: Point): void {
  const { dialogs, view, targets } = store;
  if (view.isHandedOver || isTooSmall(store.terminal.size)) return;
  view.touch(store.redraw.soon);
  if (button === 'click') {
    const target = dialogs.current ? undefined : targets.find('onClick', where);
    target?.onClick?.(target.at);
  } else wheel(store, button === 'wheel-down' ? 1 : -1, where);
  store.changed();
}

function wheel(store: Store, direction: 1 | -1, where: Point): void {
  const { current, scroll } = store.dialogs;
  const target = store.targets.find('onWheel', where);
  if (current && !current.isDocked) scroll.by(direction * WHEEL_ROWS);
  else if (target) target.onWheel?.(direction);
  else if (!current) move(store, () => direction);
}
