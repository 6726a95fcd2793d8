import type { IBufferCell, IBufferLine } from '@xterm/headless';

const PLAIN = '\x1b[0m';

type Span = { from?: number; to: number; padded?: boolean };

/** Cells as text and colour codes, from plain to plain. Blanks at the end are left out unless it is `padded`. */
export function paint(line: IBufferLine | undefined, { from = 0, to, padded }: Span): string {
  // Joined once, since a string built a cell at a time would take many times its size.
  const parts: string[] = [];
  let pen = PLAIN;
  let blanks = 0;
  let cell: IBufferCell | undefined;
  const end = padded ? to : Math.min(to, lengthOf(line));
  for (let col = from; col < end; col += cell.getWidth() || 1) {
    cell = line?.getCell(col, cell);
    if (!cell) break;
    const characters = (col + cell.getWidth() <= to && cell.getChars()) || ' ';
    const next = penOf(cell);
    if (next !== pen) parts.push(' '.repeat(blanks), next);
    else if (blanks > 0 && characters !== ' ') parts.push(' '.repeat(blanks));
    if (next !== pen || characters !== ' ') blanks = 0;
    pen = next;
    if (pen === PLAIN && characters === ' ') blanks++;
    else parts.push(characters);
  }
  return parts.join('') + (pen === PLAIN ? '' : PLAIN) + (padded ? ' '.repeat(blanks) : '');
}

/** Most of a long scrollback is the blank ends of lines, which need not be read cell by cell. */
function lengthOf(line: IBufferLine | undefined): number {
  if (!line) return 0;
  const text = line.translateToString(true);
  const isPlainToEnd = /^[ -~]*$/.test(text) && line.getCell(text.length)?.isBgDefault();
  return isPlainToEnd && line.getCell(line.length - 1)?.isBgDefault() ? text.length : line.length;
}

function penOf(cell: IBufferCell): string {
  if (cell.isAttributeDefault()) return PLAIN;
  const codes =
    (cell.isBold() ? ';1' : '') +
    (cell.isDim() ? ';2' : '') +
    (cell.isItalic() ? ';3' : '') +
    (cell.isUnderline() ? ';4' : '') +
    (cell.isBlink() ? ';5' : '') +
    (cell.isInverse() ? ';7' : '') +
    (cell.isInvisible() ? ';8' : '') +
    (cell.isStrikethrough() ? ';9' : '') +
    (cell.isOverline() ? ';53' : '') +
    (cell.isFgDefault() ? '' : colourCode(30, cell.getFgColor(), cell.isFgRGB())) +
    (cell.isBgDefault() ? '' : colourCode(40, cell.getBgColor(), cell.isBgRGB()));
  return `\x1b[0${codes}m`;
}

function colourCode(ground: 30 | 40, colour: number, isRgb: boolean): string {
  if (isRgb) return `;${ground + 8};2;${colour >> 16};${(colour >> 8) & 255};${colour & 255}`;
  if (colour >= 16) return `;${ground + 8};5;${colour}`;
  return `;${ground + (colour < 8 ? colour : colour + 52)}`;
}
