import type { Readable } from 'node:stream';

const MIB = 1024 * 1024;
const MAX_LINE_MIB = 32;
const MAX_STRAY_MIB = 1;
/** What a stray line counts as at the least, so that a flood of short ones ends soon. */
const LINE_WEIGHT = 100;

type Reader = {
  /** Returns false, or throws, if it is not the protocol. */
  onMessage(message: object): boolean;
  onText(line: string): void;
  /** Nothing more is read after this. */
  onFlood(reason: string): void;
};

/** Reads one JSON object a line, in bounded memory. The returned function hands on a last line that never ended. */
export function readMessages(stream: Readable, { onMessage, onText, onFlood }: Reader): () => void {
  let partial = '';
  let stray = 0;
  let isFlooded = false;
  const flood = (reason: string) => {
    isFlooded = true;
    partial = '';
    onFlood(reason);
  };
  const isProtocol = (line: string) => {
    try {
      return line.trimStart().startsWith('{') && onMessage(JSON.parse(line));
    } catch {
      return false;
    }
  };
  const flush = () => {
    const line = partial;
    partial = '';
    if (isFlooded) return;
    stray = isProtocol(line) ? 0 : stray + Math.max(line.length, LINE_WEIGHT);
    if (stray > MAX_STRAY_MIB * MIB) flood('kept printing text that is not its protocol, and was ended');
    else if (stray > 0 && line.trim() !== '') onText(line);
  };
  stream.setEncoding('utf8').on('data', (text: string) => {
    if (isFlooded) return;
    for (const [index, piece] of text.split('\n').entries()) {
      if (index > 0) flush();
      partial += piece;
    }
    if (partial.length > MAX_LINE_MIB * MIB)
      flood(`printed a line of over ${MAX_LINE_MIB} MiB, and was ended`);
  });
  return flush;
}
