import type { IBufferCell, IBufferLine } from '@xterm/headless';
import type { Screen, ScreenParts, StyledText } from '../model/terminal/terminal.ts';
import type { Emulator } from './emulator.ts';

export const SHOW_CURSOR = 25;

export function readScreen({ buffers, size, modes, changes }: Emulator, parts: ScreenParts): Screen {
  const { active, normal } = buffers;
  const rows = Array.from({ length: size.rows }, (_, row) => active.getLine(active.baseY + row));
  const texts = rows.map(textOf);
  const length = texts.findLastIndex(Boolean) + 1;
  return {
    ...size,
    revision: changes.revision,
    lines: texts.slice(0, length),
    ...(!modes.hasChanged(SHOW_CURSOR) && { cursor: { col: active.cursorX, row: active.cursorY } }),
    ...(parts.styled && { styled: rows.slice(0, length).map((line) => (line ? styledOf(line) : [])) }),
    ...(parts.scrollback && {
      scrollback: Array.from({ length: normal.baseY }, (_, row) => textOf(normal.getLine(row))),
    }),
  };
}

const textOf = (line: IBufferLine | undefined) => line?.translateToString(true).trimEnd() ?? '';

function styledOf(line: IBufferLine): StyledText[] {
  const spans: StyledText[] = [];
  let lastStyle = '';
  let cell: IBufferCell | undefined;
  for (let col = 0; col < line.length; col++) {
    cell = line.getCell(col, cell);
    if (!cell || cell.getWidth() === 0) continue;
    const text = cell.isInvisible() ? ' '.repeat(cell.getWidth()) : cell.getChars() || ' ';
    const style = cell.isAttributeDefault() ? undefined : styleOf(cell);
    const key = style ? JSON.stringify(style) : '{}';
    const last = spans.at(-1);
    if (last && key === lastStyle) last.text += text;
    else spans.push({ text, ...style });
    lastStyle = key;
  }
  const last = spans.at(-1);
  if (last && last.bg === undefined && !last.inverse) last.text = last.text.trimEnd();
  return spans.filter(({ text }) => text !== '');
}

function styleOf(cell: IBufferCell): Omit<StyledText, 'text'> {
  const isOn = (flag: number) => (flag ? true : undefined);
  return {
    fg: cell.isFgDefault() ? undefined : colourOf(cell.getFgColor(), cell.isFgRGB()),
    bg: cell.isBgDefault() ? undefined : colourOf(cell.getBgColor(), cell.isBgRGB()),
    bold: isOn(cell.isBold()),
    dim: isOn(cell.isDim()),
    italic: isOn(cell.isItalic()),
    underline: isOn(cell.isUnderline()),
    inverse: isOn(cell.isInverse()),
    strikethrough: isOn(cell.isStrikethrough()),
  };
}

const colourOf = (value: number, isRgb: boolean) =>
  isRgb ? `#${value.toString(16).padStart(6, '0')}` : value;
