import { Box } from 'ink';
import type { ReactNode } from 'react';
import { clamp } from '../store/cursor.ts';
import type { Size } from '../terminal/terminal.ts';

const SIDE_BY_SIDE_FROM = 120;
/** Two for its heading, ten for its text, and one for an alert. */
const DETAIL_ROWS = 13;
const EDGES = {
  borderStyle: 'single',
  borderDimColor: true,
  borderBottom: false,
  borderRight: false,
} as const;

/** `list` is absent when the detail is zoomed. */
type Panes = { list?: Size; detail: Size; isBeside: boolean };

/** The detail stands beside a list on a wide screen. On a narrow one it takes what `rows` leave under it. */
export function splitScreen(
  { width, height }: Size,
  rows: number,
  { isZoomed = false, stacked = false },
): Panes {
  if (isZoomed) return { detail: { width: width - 2, height }, isBeside: false };
  if (width >= SIDE_BY_SIDE_FROM && !stacked) {
    const listWidth = clamp(Math.floor(width * 0.47), 66, 88);
    return {
      list: { width: listWidth, height },
      detail: { width: width - listWidth - 3, height },
      isBeside: true,
    };
  }
  const listHeight = Math.min(
    Math.max(rows + 1, 5),
    Math.max(5, Math.min(Math.ceil(height * 0.55), height - 1 - DETAIL_ROWS)),
  );
  return {
    list: { width, height: listHeight },
    detail: { width: width - 2, height: height - listHeight - 1 },
    isBeside: false,
  };
}

export function Split({ panes, list, children }: { panes: Panes; list: ReactNode; children: ReactNode }) {
  const { isBeside } = panes;
  return (
    <Box flexDirection={isBeside ? 'row' : 'column'}>
      {list}
      {/* Two boxes, because Ink forgets a border's other sides when one of them changes. */}
      {isBeside && <Box {...EDGES} borderTop={false} width={1} />}
      {!isBeside && panes.list && <Box {...EDGES} borderLeft={false} height={1} />}
      <Box paddingX={1} flexShrink={0}>
        {children}
      </Box>
    </Box>
  );
}
