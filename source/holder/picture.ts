import type { Size } from '../model/terminal/terminal.ts';
import type { Emulator } from './emulator.ts';
import { paint } from './paint.ts';
import { SHOW_CURSOR } from './screen.ts';

/** What a terminal must be told once before it shows pictures, so that its keys and mouse suit the program. */
export function pictureModes({ modes }: Emulator): string {
  const screen = modes.isAlternate
    ? `\x1b[?1049h${modes.keyboardOf('alternate')}`
    : modes.keyboardOf('normal');
  return `${screen}${modes.replay({ picture: true })}\x1b[?7l`;
}

/** Draws the screen over whatever a terminal of any size shows. If it is too tall, the cursor stays in view. */
export function picture({ buffers: { active }, size, modes }: Emulator, { cols, rows }: Size): string {
  const top = Math.max(0, Math.min(size.rows - rows, active.cursorY + 4 - rows));
  const lines = Array.from({ length: rows }, (_, row) => {
    const line = top + row < size.rows ? active.getLine(active.baseY + top + row) : undefined;
    return `\x1b[${row + 1}H\x1b[2K${paint(line, { to: Math.min(cols, size.cols) })}`;
  });
  const cursor = modes.hasChanged(SHOW_CURSOR) ? '' : '\x1b[?25h';
  const place = `\x1b[${active.cursorY - top + 1};${active.cursorX + 1}H`;
  return `\x1b[?2026h\x1b[?25l${lines.join('')}${place}${cursor}\x1b[?2026l`;
}
