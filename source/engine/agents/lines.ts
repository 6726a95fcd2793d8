import type { Readable } from 'node:stream';

const MAX_LINE = 8 * 1024 * 1024;

/**
 * Hands on each line of an agent's output that is not blank; one that is too long to hold comes in pieces.
 * The returned function hands on a last line that never ended.
 */
export function readLines(stream: Readable, onLine: (line: string) => void): () => void {
  let partial = '';
  const flush = () => {
    if (partial.trim() !== '') onLine(partial);
    partial = '';
  };
  stream.setEncoding('utf8').on('data', (text: string) => {
    for (const [index, piece] of text.split('\n').entries()) {
      if (index > 0) flush();
      partial += piece;
    }
    if (partial.length > MAX_LINE) flush();
  });
  return flush;
}
