import type { Emulator } from './emulator.ts';

const ENTER_ALTERNATE = '\x1b[?1049h';

/** What makes a blank terminal of the same size into this one. */
export function replay({ serializer, modes, buffers, size }: Emulator, { scrollback = true } = {}): string {
  const cells = serializer.serialize({ excludeModes: true, ...(!scrollback && { scrollback: 0 }) });
  const [normal = '', alternate] = cells.split(ENTER_ALTERNATE);
  // The serializer expects plain text at the start of each screen.
  const screens =
    normal +
    modes.keyboardOf('normal') +
    (alternate === undefined ? '' : `\x1b[0m${ENTER_ALTERNATE}${alternate}${modes.keyboardOf('alternate')}`);
  const { cursorX, cursorY, baseY } = buffers.active;
  const moveTo = (col: number) => `\x1b[${cursorY + 1 - modes.originRow};${col + 1}H`;
  if (cursorX < size.cols) return screens + modes.replay() + moveTo(cursorX);
  // Only printing the last cell leaves the cursor about to wrap.
  const line = buffers.active.getLine(baseY + cursorY);
  const last = size.cols - (line?.getCell(size.cols - 1)?.getWidth() === 0 ? 2 : 1);
  return screens + modes.replay() + moveTo(last) + (line?.getCell(last)?.getChars() || ' ');
}
