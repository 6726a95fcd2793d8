import { Transform } from 'ink';
import { memo, useContext } from 'react';
import { fit, textOf } from '../text/line.ts';
import { paint } from '../text/paint.ts';
import { widthOf } from '../text/width.ts';
import { isSameRow, type RowProps, ThemeContext } from './lines.tsx';

/**
 * A `Row` of a text without end, such as an agent's screen or a diff. Ink remembers for ever each `<Text>` that it
 * measures. Here it measures blanks of the same width, and the text takes their place as they are drawn.
 */
export const PassingRow = memo(({ line, width, left }: RowProps) => {
  const spans = fit(line, width, left);
  const painted = paint(spans, useContext(ThemeContext));
  return (
    <Transform transform={(_blanks, index) => (index === 0 ? painted : '')}>
      {' '.repeat(Math.max(1, widthOf(textOf(spans))))}
    </Transform>
  );
}, isSameRow);
