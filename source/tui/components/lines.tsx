import { Box, Text } from 'ink';
import { type ComponentType, createContext, memo, useContext } from 'react';
import { fit, isSameLine, type Line, type Span, styleOfSpan, textOf } from '../text/line.ts';
import type { Colour, Theme } from '../theme.ts';

export type RowProps = {
  line: Line;
  width: number;
  /** How many cells are scrolled off to the left. */
  left?: number;
};

type Props = Omit<RowProps, 'line'> & {
  lines: readonly Line[];
  height?: number;
  row?: ComponentType<RowProps>;
};

export const ThemeContext = createContext<Theme>('dark');

/** Rows of text, cut to a box. */
export function Lines({ lines, height = lines.length, row: EachRow = Row, ...each }: Props) {
  return (
    <Box flexDirection="column" width={each.width} height={Math.max(0, height)} flexShrink={0}>
      {lines.slice(0, Math.max(0, height)).map((line, index) => (
        <EachRow key={index} line={line} {...each} />
      ))}
    </Box>
  );
}

export const isSameRow = (a: RowProps, b: RowProps) =>
  a.width === b.width && a.left === b.left && isSameLine(a.line, b.line);

/** One row of text, escaped and cut, whatever a user, a file or an agent wrote in it. */
export const Row = memo(({ line, width, left }: RowProps) => {
  const theme = useContext(ThemeContext);
  const spans = fit(line, width, left);
  const [only = ' '] = spans;
  if (spans.length < 2) return styled(only, theme);
  return (
    <Text wrap="truncate">
      {spans.map((span, index) => (typeof span === 'string' ? span : styled(span, theme, index)))}
    </Text>
  );
}, isSameRow);

function styled(span: Span, theme: Theme, key?: number) {
  const { color, backgroundColor, ...effects } = styleOfSpan(span, theme);
  return (
    <Text
      key={key}
      wrap="truncate"
      color={forInk(color)}
      backgroundColor={forInk(backgroundColor)}
      {...effects}
    >
      {textOf(span)}
    </Text>
  );
}

const forInk = (colour: Colour | undefined) => (typeof colour === 'number' ? `ansi256(${colour})` : colour);
