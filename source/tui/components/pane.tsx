import { Box } from 'ink';
import type { Answer } from '../hooks/use-answer.ts';
import { useStore, useView } from '../hooks/use-store.ts';
import { currentScreen } from '../screens/screen.ts';
import type { Extent } from '../store/scroll.ts';
import type { Size } from '../terminal/terminal.ts';
import { faint, type Line, lineWidth } from '../text/line.ts';
import { paragraph } from '../text/wrap.ts';
import { Lines } from './lines.tsx';
import { Sides } from './sides.tsx';

/** The rows of `head` and `foot` stay in view. */
export type Frame = Size & { head: Line[]; foot?: Line[] };

/** An array will do, or anything that makes its lines only when they come into view. */
export type LongText = { length: number; slice(start: number, end: number): Line[] };

type Props = Frame & Pick<Extent, 'subject' | 'follows' | 'stops'> & { lines: LongText };

/** A scrolling text of any length, of which only the rows in view are drawn. */
export function Pane({ width, height, head, foot = [], lines, ...extent }: Props) {
  const { detail: scroll, isZoomed } = useView();
  const hasKeysOfItsOwn =
    useStore((store) => currentScreen(store).move && !store.dialogs.current) && !isZoomed;
  const pinned = foot.slice(0, Math.floor((height - head.length) / 2));
  const room = Math.max(0, height - head.length - pinned.length);
  scroll.fit({ ...extent, length: lines.length, height: room });
  const last = head.at(-1) ?? '';
  const hinted = scroll.position && hasKeysOfItsOwn ? `J K scroll · z zoom · ${scroll.position}` : '';
  const position = hinted && lineWidth(last) + hinted.length < width ? hinted : scroll.position;
  return (
    <Box flexDirection="column">
      <Lines lines={head.slice(0, -1)} width={width} />
      <Sides left={last} right={faint(position)} width={width} />
      <Lines
        lines={lines.slice(scroll.top, scroll.top + room)}
        left={scroll.left}
        width={width}
        height={room}
      />
      <Lines lines={pinned} width={width} />
    </Box>
  );
}

/** What stands in for an answer that is not here. */
export function awaited({ problem }: Answer<unknown>, width: number): Line[] {
  return problem ? paragraph(problem, width, 'warning') : [faint('Loading…')];
}
