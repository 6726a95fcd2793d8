import { printableLine } from '../model/text.ts';
import { printsToTerminal } from './output.ts';

/** Aligns rows of untrusted text, wide characters included. */
export async function columns(rows: readonly (readonly string[])[]): Promise<string> {
  const safe = rows.map((row) => row.map(printableLine));
  // Measuring wide characters takes longer to load than a whole listing takes to run.
  const isPlain = safe.every((row) => row.slice(0, -1).every((cell) => /^[ -~\u2191\u2193]*$/.test(cell)));
  const widthOf = isPlain ? (text: string) => text.length : (await import('string-width')).default;
  const widths = (safe[0] ?? []).map((_, column) =>
    safe.reduce((most, row) => Math.max(most, widthOf(row[column] ?? '')), 0),
  );
  const pad = (cell: string, column: number) =>
    cell + ' '.repeat(Math.max(0, (widths[column] ?? 0) - widthOf(cell)));
  return safe.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

/** At a terminal, the columns with these titles are left out, in this order, until no row wraps. */
export async function columnsThatFit(rows: string[][], [title, ...others]: string[]): Promise<string> {
  const text = await columns(rows);
  const width = (printsToTerminal() && process.stdout.columns) || Number.POSITIVE_INFINITY;
  if (title === undefined || text.split('\n').every((line) => line.length <= width)) return text;
  return columnsThatFit(
    rows.map((row) => row.filter((_, column) => rows[0]?.[column] !== title)),
    others,
  );
}
