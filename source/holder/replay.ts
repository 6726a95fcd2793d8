// biome-ignore-all lint/suspicious/noControlCharactersInRegex: it reads escape sequences
import type { Emulator } from './emulator.ts';

const ENTER_ALTERNATE = '\x1b[?1049h';
/** The serializer turns dim off after it has turned bold on, and the one code does both. */
const DIM_TO_BOLD =
  /(\x1b\[(?:[34]8;5;\d+;|[34]8;2;\d+;\d+;\d+;|(?![34]8;)\d+;)*)(1(?:;\d+)*);22(?=(?:;2?9)?m)/g;

/** What makes a blank terminal of the same size into this one. */
export function replay({ serializer, modes, buffers, size }: Emulator): string {
  const cells = serializer
    .serialize({ excludeModes: true })
    .replace(DIM_TO_BOLD, (_, colours, flags) => `${colours}22;${flags}`);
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
