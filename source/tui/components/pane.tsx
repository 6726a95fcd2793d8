import { Box } from 'ink';
import type { Answer } from '../hooks/use-answer.ts';
import { useMouse } from '../hooks/use-mouse.ts';
import { useStore, useView } from '../hooks/use-store.ts';
import { currentScreen } from '../screens/screen.ts';
import { type Extent, WHEEL_ROWS } from '../store/scroll.ts';
import type { Point } from '../store/targets.ts';
import type { Size } from '../terminal/terminal.ts';
import { faint, type Line, lineWidth } from '../text/line.ts';
import { paragraph } from '../text/wrap.ts';
import { Lines } from './lines.tsx';
import { PassingRow } from './passing-row.tsx';
import { Sides } from './sides.tsx';

/** The rows of `head` and `foot` stay in view. */
export type Frame = Size & { head: Line[]; foot?: Line[]; onHeadClick?(at: Point): unknown };

/** An array will do, or anything that makes its lines only when they come into view. */
export type LongText = { length: number; slice(start: number, end: number): Line[] };

/** Beyond its first row, the foot takes none of these from the text. */
const LEAST_ROWS = 10;

type Props = Frame &
  Pick<Extent, 'subject' | 'follows' | 'stops'> & {
    lines: LongText;
    /** The text also takes this many columns of the padding on each side. */
    overhang?: number;
  };

/** A scrolling text of any length, of which only the rows in view are drawn. */
export function Pane({ width, height, head, foot = [], onHeadClick, lines, overhang = 0, ...extent }: Props) {
  const { detail: scroll, isZoomed } = useView();
  const box = useMouse({ onClick: onHeadClick, onWheel: (direction) => scroll.by(direction * WHEEL_ROWS) });
  const hint = useStore(
    ({ keymap }) =>
      `${keymap.keyOf('scroll-down')} ${keymap.keyOf('scroll-up')} scroll · ${keymap.keyOf('zoom')} zoom`,
  );
  const hasKeysOfItsOwn =
    useStore((store) => currentScreen(store).move && !store.dialogs.current) && !isZoomed;
  const pinned = foot.slice(
    0,
    Math.min(Math.floor((height - head.length) / 2), Math.max(1, height - head.length - LEAST_ROWS)),
  );
  const room = Math.max(0, height - head.length - pinned.length);
  scroll.fit({ ...extent, length: lines.length, height: room });
  const last = head.at(-1) ?? '';
  const hinted = scroll.position && hasKeysOfItsOwn ? `${hint} · ${scroll.position}` : '';
  const position = hinted && lineWidth(last) + hinted.length < width ? hinted : scroll.position;
  return (
    <Box ref={box} flexDirection="column">
      <Lines lines={head.slice(0, -1)} width={width} />
      <Sides left={last} right={faint(position)} width={width} />
      <Box marginX={-overhang}>
        <Lines
          lines={lines.slice(scroll.top, scroll.top + room)}
          row={PassingRow}
          left={scroll.left}
          width={width + 2 * overhang}
          height={room}
        />
      </Box>
      <Lines lines={pinned} width={width} />
    </Box>
  );
}

/** What stands in for an answer that is not here. */
export function awaited({ problem }: Answer<unknown>, width: number): Line[] {
  return problem ? paragraph(problem, width, 'warning') : [faint('Loading…')];
}
