import { cellsIn } from '../text/width.ts';

type Transformer = (line: string, index: number) => string;
type Row = { cells: string[]; styles: string[] };

// biome-ignore lint/suspicious/noControlCharactersInRegex: it finds style codes
const STYLE = /\x1b\[(\d+)m/;
const OFF = new Set(['0', '22', '27', '39']);

/**
 * The grid of cells on which Ink puts a frame together. The build gives it to Ink in place of Ink's own, which
 * spends most of a key's time comparing sets of styles, cell by cell. It knows only what the UI uses: no clipping,
 * and styles that end together.
 */
export default class Canvas {
  readonly #rows: Row[];

  constructor({ width, height }: { width: number; height: number }) {
    this.#rows = Array.from({ length: height }, () => ({
      cells: Array(width).fill(' '),
      styles: Array(width).fill(''),
    }));
  }

  write(x: number, y: number, text: string, { transformers }: { transformers: Transformer[] }): void {
    for (const [index, line] of text.split('\n').entries()) {
      const row = this.#rows[y + index];
      if (row)
        put(
          row,
          x,
          transformers.reduce((current, transform) => transform(current, index), line),
        );
    }
  }

  get(): { output: string; height: number } {
    return { output: this.#rows.map(toText).join('\n'), height: this.#rows.length };
  }
}

function put({ cells, styles }: Row, x: number, line: string): void {
  let [at, style] = [x, ''];
  // Text and codes come by turns.
  for (const [index, part] of line.split(STYLE).entries()) {
    if (index % 2 === 1) {
      style = OFF.has(part) ? '' : `${style}\x1b[${part}m`;
      continue;
    }
    for (const cell of cellsIn(part)) {
      cells[at] = cell;
      styles[at++] = style;
    }
  }
}

function toText({ cells, styles }: Row): string {
  const runs: string[] = [];
  for (let start = 0, end = 1; start < cells.length; end++) {
    if (end < cells.length && styles[end] === styles[start]) continue;
    const text = cells.slice(start, end).join('');
    runs.push(styles[start] ? `${styles[start]}${text}\x1b[0m` : text);
    start = end;
  }
  return runs.join('').trimEnd();
}
