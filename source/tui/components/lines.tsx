import { Box, Transform } from 'ink';
import { type Line, paint } from '../text/line.ts';

type Props = { lines: readonly Line[]; width: number; height?: number; left?: number };

/** Rows of text, cut to a box. */
export function Lines({ lines, width, height = lines.length, left = 0 }: Props) {
  const rows = lines.slice(0, Math.max(0, height)).map((line) => paint(line, width, left));
  return (
    <Box width={width} height={Math.max(0, height)} flexShrink={0}>
      {rows.length > 0 && <Painted rows={rows} />}
    </Box>
  );
}

/**
 * Text that already fits. Ink lays out blanks, and the text takes their place as they are written: given the
 * text itself, Ink would measure it on every frame and remember each line for ever.
 */
export function Painted({ rows, width = 1 }: { rows: readonly string[]; width?: number }) {
  const blanks = rows.map(() => ' '.repeat(width)).join('\n');
  return <Transform transform={(_blank, row) => rows[row] ?? ''}>{blanks}</Transform>;
}
