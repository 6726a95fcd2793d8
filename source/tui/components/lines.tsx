import { Box, Text } from 'ink';
import { memo } from 'react';
import { fit, isAscii, isSameLine, type Line, type Span, splitAtAscii, textOf } from '../text/line.ts';
import { TONES } from '../theme.ts';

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

/** One row of text. Whatever a user, a file or an agent wrote is drawn through this, which escapes and cuts it. */
export const Row = memo(
  ({ line, width, left = 0 }: Props & { line: Line }) => {
    const spans = fit(line, width, left);
    const text = textOf(spans);
    if (text.length < 20 || isAscii(text))
      return <Text wrap="truncate">{text ? spans.map(styled) : ' '}</Text>;
    // On every frame Ink measures each <Text>, and one character beyond ASCII makes the whole of it slow to measure.
    return <Box height={1}>{spans.flatMap(splitAtAscii).map(styled)}</Box>;
  },
  (a, b) => a.width === b.width && a.left === b.left && isSameLine(a.line, b.line),
);

const styled = (span: Span, index: number) => (
  <Text key={index} wrap="truncate" {...styleOf(span)}>
    {textOf(span)}
  </Text>
);

const styleOf = (span: Span) =>
  typeof span === 'string' ? {} : { ...(span.fill && TONES[span.fill]), ...(span.tone && TONES[span.tone]) };
