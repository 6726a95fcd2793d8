import { Box, Transform } from 'ink';
import { createContext, memo, useContext } from 'react';
import { fit, isSameLine, type Line, textOf } from '../text/line.ts';
import { paint } from '../text/paint.ts';
import { widthOf } from '../text/width.ts';
import type { Theme } from '../theme.ts';

type Props = {
  width: number;
  /** How many cells are scrolled off to the left. */
  left?: number;
};

/** Rows of text, cut to a box. */
export function Lines({
  lines,
  height = lines.length,
  ...row
}: Props & { lines: readonly Line[]; height?: number }) {
  return (
    <Box flexDirection="column" width={row.width} height={Math.max(0, height)} flexShrink={0}>
      {lines.slice(0, Math.max(0, height)).map((line, index) => (
        <Row key={index} line={line} {...row} />
      ))}
    </Box>
  );
}

export const ThemeContext = createContext<Theme>('dark');

/** One row of text. Whatever a user, a file or an agent wrote is drawn through this, which escapes and cuts it. */
export const Row = memo(
  ({ line, width, left = 0 }: Props & { line: Line }) => {
    const theme = useContext(ThemeContext);
    const spans = fit(line, width, left);
    const painted = paint(spans, theme);
    // Ink remembers for ever each text that it measures, and an agent's screen never repeats itself. So it measures
    // blanks of the same width, and the text takes their place as they are drawn.
    return (
      <Transform transform={(_blanks, index) => (index === 0 ? painted : '')}>
        {' '.repeat(Math.max(1, widthOf(textOf(spans))))}
      </Transform>
    );
  },
  (a, b) => a.width === b.width && a.left === b.left && isSameLine(a.line, b.line),
);
