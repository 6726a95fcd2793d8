import { type Line, lineWidth } from './line.ts';

/** Which of the texts that stand side by side holds the cell `x`, or -1. */
export function indexAt(texts: readonly Line[], x: number): number {
  let end = 0;
  return texts.findIndex((text) => {
    end += lineWidth(text);
    return x < end;
  });
}
