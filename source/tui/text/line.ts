import { printableLine } from '../../model/text.ts';
import { type Style, styleOf, type Theme, type Tone } from '../theme.ts';
import { clip, skip, widthOf } from './width.ts';

/** `fill` is a tone that lies under `tone`, such as the background of an added line. Only an agent's screen has a `Style`. */
export type Span = string | { text: string; tone?: Tone | Style; fill?: Tone };
/** One row of text. It may hold anything: `<Row>` escapes it on its way to the screen. */
export type Line = Span | Span[];

export const toned = (tone: Tone | Style | undefined, text: string): Span => (tone ? { text, tone } : text);
export const strong = (text: string) => toned('strong', text);
export const faint = (text: string) => toned('faint', text);
export const chosen = (text: string) => toned('chosen', text);
export const accent = (text: string) => toned('accent', text);

export const spansOf = (line: Line): Span[] => (Array.isArray(line) ? line : [line]);
const textOfSpan = (span: Span) => (typeof span === 'string' ? span : span.text);
const toneOf = (span: Span) => (typeof span === 'string' ? undefined : span.tone);
const fillOf = (span: Span) => (typeof span === 'string' ? undefined : span.fill);
const withText = (span: Span, text: string): Span => (typeof span === 'string' ? text : { ...span, text });
export const textOf = (line: Line) => spansOf(line).map(textOfSpan).join('');
export const lineWidth = (line: Line) => widthOf(printable(textOf(line)));
export const printable = (text: string) => printableLine(text.replaceAll('\t', '    '));

export function styleOfSpan(span: Span, theme: Theme): Style {
  if (typeof span === 'string') return {};
  const { tone, fill } = span;
  return { ...(fill && styleOf(fill, theme)), ...(typeof tone === 'string' ? styleOf(tone, theme) : tone) };
}

export function isSameLine(one: Line, other: Line): boolean {
  const [a, b] = [spansOf(one), spansOf(other)];
  const isSame = (span: Span, twin: Span = '') =>
    textOfSpan(span) === textOfSpan(twin) && toneOf(span) === toneOf(twin) && fillOf(span) === fillOf(twin);
  return a.length === b.length && a.every((span, index) => isSame(span, b[index]));
}

/** At most `width` cells of a line, from the cell `from` on, with its control characters escaped. */
export function fit(line: Line, width: number, from = 0): Span[] {
  const spans: Span[] = [];
  let room = width;
  let hidden = from;
  for (const span of spansOf(line)) {
    if (room <= 0) break;
    // A minified file is one line of megabytes.
    const whole = printable(textOfSpan(span).slice(0, (hidden + room) * 4 + 4));
    const text = clip(skip(whole, hidden), room);
    if (hidden > 0) hidden = Math.max(0, hidden - widthOf(whole));
    room -= widthOf(text);
    if (text) spans.push(withText(span, text));
  }
  return spans;
}

/** Exactly `width` cells. */
export function pad(text: string, width: number): string {
  const shown = clip(printable(text), width);
  return shown + ' '.repeat(Math.max(0, width - widthOf(shown)));
}
