import { harmlessLine } from '../../model/text.ts';
import { clip, skip, widthOf } from './width.ts';

/** The codes that turn each tone on and off. */
const TONES = {
  strong: [1, 22],
  faint: [2, 22],
  chosen: [7, 27],
  bad: [31, 39],
  good: [32, 39],
  warning: [33, 39],
  special: [35, 39],
  accent: [36, 39],
} as const;

export type Tone = keyof typeof TONES;
export type Span = string | { text: string; tone: Tone };
/** One row of text. It may hold anything: `paint` is the only way to the screen, and makes it harmless. */
export type Line = Span | Span[];

export const toned = (tone: Tone | undefined, text: string): Span => (tone ? { text, tone } : text);
export const strong = (text: string) => toned('strong', text);
export const faint = (text: string) => toned('faint', text);
export const chosen = (text: string) => toned('chosen', text);
export const accent = (text: string) => toned('accent', text);

export const spansOf = (line: Line): Span[] => (Array.isArray(line) ? line : [line]);
const textOfSpan = (span: Span) => (typeof span === 'string' ? span : span.text);
export const textOf = (line: Line) => spansOf(line).map(textOfSpan).join('');
export const lineWidth = (line: Line) => widthOf(printable(textOf(line)));
export const printable = (text: string) => harmlessLine(text.replaceAll('\t', '    '));

/** At most `width` cells of a line, from the cell `from` on, with its colour codes. */
export function paint(line: Line, width: number, from = 0): string {
  let painted = '';
  let room = width;
  let hidden = from;
  for (const span of spansOf(line)) {
    if (room <= 0) break;
    // A minified file is one line of megabytes.
    const whole = printable(textOfSpan(span).slice(0, (hidden + room) * 4 + 4));
    const text = clip(skip(whole, hidden), room);
    if (hidden > 0) hidden = Math.max(0, hidden - widthOf(whole));
    room -= widthOf(text);
    const codes = typeof span === 'string' ? undefined : TONES[span.tone];
    painted += codes && text ? `\x1b[${codes[0]}m${text}\x1b[${codes[1]}m` : text;
  }
  return painted;
}

/** Exactly `width` cells. */
export function pad(text: string, width: number): string {
  const shown = clip(printable(text), width);
  return shown + ' '.repeat(Math.max(0, width - widthOf(shown)));
}

/** One line at the left edge and another at the right. */
export function spread(left: Line, right: Line, width: number): Line {
  const gap = Math.max(1, width - lineWidth(left) - lineWidth(right));
  return [...spansOf(left), ' '.repeat(gap), ...spansOf(right)];
}
