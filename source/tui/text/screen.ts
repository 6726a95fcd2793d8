import type { StyledText } from '../../model/terminal/terminal.ts';
import type { Colour, Style } from '../theme.ts';
import { type Line, printable, type Span } from './line.ts';
import { head, widthOf } from './width.ts';

type Run = { text: string; tone: Style };

/** Padding and rules, which a program stretches to its own width. */
const STRETCH = /([ \u2500-\u259f])\1{2,}/gu;
/** Nothing but blanks, and perhaps the sides of a box. */
const BLANK = /^[\s\u2502\u2503]*$/u;

/**
 * A program's screen, fitted into a smaller pane with all of its words: blank rows and padding shrink, and what is
 * still too wide wraps.
 */
export function screenLines(rows: readonly StyledText[][], width: number): Line[] {
  const isBlank = (row: readonly StyledText[] = []) => row.every(({ text }) => BLANK.test(text));
  return rows
    .filter((row, index) => !isBlank(row) || !isBlank(rows[index - 1]))
    .flatMap((row) => wrapRuns(shrink(row.map(toRun), width), width));
}

function toRun({ text, fg, bg, dim, ...effects }: StyledText): Run {
  return {
    text: printable(text),
    tone: { ...effects, color: toColour(fg), backgroundColor: toColour(bg), dimColor: dim },
  };
}

const toColour = (colour: StyledText['fg']) =>
  typeof colour === 'number' || /^#[\da-f]{6}$/i.test(colour ?? '') ? (colour as Colour) : undefined;

/** From the right, so that indentation goes last. */
function shrink(runs: Run[], width: number): Run[] {
  let excess = runs.reduce((sum, { text }) => sum + widthOf(text), -width);
  for (const run of runs.toReversed()) {
    for (const { 0: stretch, index } of [...run.text.matchAll(STRETCH)].reverse()) {
      const cut = Math.max(0, Math.min(excess, stretch.length - 1));
      run.text = run.text.slice(0, index) + run.text.slice(index + cut);
      excess -= cut;
    }
  }
  return runs;
}

function wrapRuns(runs: Run[], width: number): Line[] {
  const rows: Span[][] = [[]];
  let room = width;
  for (const { text, tone } of runs) {
    for (let rest = text; rest; ) {
      const part = head(rest, room);
      rows.at(-1)?.push({ text: part, tone });
      room -= widthOf(part);
      rest = rest.slice(part.length);
      if (!rest.trim()) break;
      rows.push([]);
      room = Math.max(2, width);
    }
  }
  return rows;
}
