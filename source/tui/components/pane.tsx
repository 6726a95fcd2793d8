import { Box } from 'ink';
import type { Answer } from '../data/use-answer.ts';
import type { Extent } from '../state/scroll.ts';
import { faint, type Line, lineWidth, spread } from '../text/line.ts';
import { paragraph } from '../text/wrap.ts';
import type { Size, Ui } from '../ui.ts';
import { Lines } from './lines.tsx';

/** The rows of `head` and `foot` stay in view. */
export type Frame = Size & { ui: Ui; head: Line[]; foot?: Line[] };

type Props = Frame & Pick<Extent, 'subject' | 'follows' | 'stops'> & { lines: readonly Line[] };

/** A scrolling text of any length, of which only the rows in view are drawn. */
export function Pane({ ui, width, height, head, foot = [], lines, ...extent }: Props) {
  const scroll = ui.view.detail;
  const pinned = foot.slice(0, Math.floor((height - head.length) / 2));
  const room = Math.max(0, height - head.length - pinned.length);
  scroll.fit({ ...extent, length: lines.length, height: room });
  const last = head.at(-1) ?? '';
  const hint =
    scroll.position && !ui.view.isZoomed && !ui.dialogs.current && ui.view.screen !== 'Activity'
      ? 'J K scroll · z zoom · '
      : '';
  const position =
    lineWidth(last) + hint.length + scroll.position.length < width ? hint + scroll.position : scroll.position;
  const top = [...head.slice(0, -1), spread(last, faint(position), width)];
  return (
    <Box flexDirection="column">
      <Lines lines={top} width={width} />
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
