import type { Tone } from '../theme.ts';
import { faint, type Line, pad, printable, toned } from './line.ts';
import { head } from './width.ts';

/** Breaks text into rows, between words where it can. */
export function wrap(text: string, width: number): string[] {
  const rows: string[] = [];
  for (const paragraph of text.split(/\r?\n/)) {
    let rest = printable(paragraph);
    do {
      const fitting = head(rest, Math.max(2, width));
      const space = fitting.length < rest.length ? rest.lastIndexOf(' ', fitting.length) : -1;
      const atWord = space > fitting.length / 3;
      rows.push(atWord ? rest.slice(0, space) : fitting);
      rest = rest.slice(atWord ? space + 1 : fitting.length || 1);
    } while (rest);
  }
  return rows;
}

export function paragraph(text: string, width: number, tone?: Tone): Line[] {
  return wrap(text, width).map((row) => toned(tone, row));
}

/** Wrapped text with a mark before its first row, and the others indented. */
export function bullet(mark: string, text: string, width: number, tone?: Tone): Line[] {
  return wrap(text, width - 2).map((row, index) => toned(tone, `${index === 0 ? mark : ' '} ${row}`));
}

/** An agent's words behind a bar, so that they cannot pass for the choices below them. */
export function quoted(text: string, width: number): Line[] {
  return wrap(text, width - 2).map((row) => [faint('│ '), row]);
}

export type Fact = [label: string, value: string | false | undefined];

/** Labels and values in two columns. A fact with no value is left out. */
export function facts(list: Fact[], width: number): Line[] {
  const indent = Math.max(...list.map(([label]) => label.length)) + 2;
  return list.flatMap(([label, value]) =>
    value
      ? wrap(value, width - indent).map((row, index) => [faint(pad(index === 0 ? label : '', indent)), row])
      : [],
  );
}
