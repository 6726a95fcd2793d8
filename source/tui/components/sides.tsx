import { Box } from 'ink';
import { type Line, lineWidth } from '../text/line.ts';
import { Row } from './lines.tsx';

/** One text at the left edge of a row and another at the right. If both do not fit, the right one is cut. */
export function Sides({ left, right, width }: { left: Line; right: Line; width: number }) {
  return (
    <Box width={width} height={1} flexShrink={0} justifyContent="space-between">
      <Row line={left} width={width} />
      {lineWidth(left) + 1 < width && <Row line={right} width={width - lineWidth(left) - 1} />}
    </Box>
  );
}
