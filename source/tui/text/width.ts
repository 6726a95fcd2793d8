import stringWidth from 'string-width';

// Widths are added up by code point, which is quick and never too small. Drawing then places each cell exactly.

/** ASCII and the UI's own marks: a cell each. */
const NARROW = /^[ -~\u00b7\u2026\u2190-\u2193\u2500-\u257f\u25cb\u25cf\u25d0\u2713\u2717\u276f]*$/;
const EMOJI_STYLE = '\ufe0f';
const known = new Map<string, number>([
  [EMOJI_STYLE, 1],
  ['⚡', 2],
]);

export function widthOf(text: string): number {
  if (NARROW.test(text)) return text.length;
  let width = 0;
  for (const character of text) width += cellsOf(character);
  return width;
}

/** The longest start of a text that fits. */
export function head(text: string, width: number): string {
  const start = text.slice(0, Math.max(0, width + 1));
  if (NARROW.test(start)) return start.slice(0, Math.max(0, width));
  let [used, end] = [0, 0];
  for (const character of text) {
    used += cellsOf(character);
    if (used > width) break;
    end += character.length;
  }
  return text.slice(0, end);
}

export function clip(text: string, width: number): string {
  if (head(text, width).length === text.length) return text;
  return width > 0 ? `${head(text, width - 1)}…` : '';
}

export function skip(text: string, width: number): string {
  return width > 0 ? text.slice(head(text, width).length) : text;
}

function cellsOf(character: string): number {
  const cells = known.get(character) ?? (NARROW.test(character) ? 1 : stringWidth(character));
  known.set(character, cells);
  return cells;
}
