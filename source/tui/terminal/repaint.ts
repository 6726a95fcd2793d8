// biome-ignore lint/suspicious/noControlCharactersInRegex: it finds colour codes
const COLOUR = /\x1b\[(?:[349]\d|10\d|[34]8(?:;\d+)+)m/g;

/** What turns the screen from one frame into the next. Ink's own way clears it, and the scrollback too. */
export function repaint(shown: readonly string[], frame: readonly string[]): string {
  const rows = frame
    .map((line, row) => (line === shown[row] ? '' : `\x1b[${row + 1}H\x1b[2K${line}`))
    .join('');
  // A terminal that knows these marks shows all the rows at once.
  return rows && `\x1b[?2026h${rows}\x1b[?2026l`;
}

/** Bold, dim and inverse stay. */
export function withoutColour(frame: string): string {
  return frame.replace(COLOUR, '');
}
