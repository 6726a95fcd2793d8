import type { IBuffer } from '@xterm/headless';
import type { Size } from '../model/terminal/terminal.ts';
import type { Emulator } from './emulator.ts';
import { paint } from './paint.ts';

/** What makes a blank terminal of the same size into this one. */
export function replay({ modes, buffers: { normal, active }, size, pen }: Emulator): string {
  let text = linesOf(normal, size) + modes.keyboardOf('normal');
  if (active.type === 'alternate') {
    const enter = `${cursorOf(normal, size, 0)}\x1b[?1049h\x1b[H`;
    text += enter + linesOf(active, size) + modes.keyboardOf('alternate');
  }
  return text + modes.replay() + cursorOf(active, size, modes.originRow) + pen;
}

/** A line that wrapped wraps again, so that it can be copied whole and follows a resize. */
function linesOf(buffer: IBuffer, { cols, rows }: Size): string {
  const length = buffer.baseY + rows;
  const lines = Array.from({ length }, (_, row) => {
    const line = buffer.getLine(row);
    const goesOn = row + 1 < length && buffer.getLine(row + 1)?.isWrapped;
    const text = paint(line, { to: cols, padded: goesOn });
    // Wrapping takes a character. A plain one, since scrolling fills the new line with the colour in use.
    const wrap = line?.isWrapped && row > 0 ? ' \r' : '';
    return wrap + text + (goesOn || row + 1 === length ? '' : '\r\n');
  });
  return lines.join('');
}

function cursorOf(buffer: IBuffer, { cols }: Size, originRow: number): string {
  const moveTo = (col: number) => `\x1b[${buffer.cursorY + 1 - originRow};${col + 1}H`;
  if (buffer.cursorX < cols) return moveTo(buffer.cursorX);
  // Only printing the last cell leaves the cursor about to wrap.
  const line = buffer.getLine(buffer.baseY + buffer.cursorY);
  const from = cols - (line?.getCell(cols - 1)?.getWidth() === 0 ? 2 : 1);
  return moveTo(from) + paint(line, { from, to: cols, padded: true });
}
