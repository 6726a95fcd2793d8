import { fstatSync, writeSync } from 'node:fs';
import { hasCode } from '../model/errors.ts';

const SLOW_READER_MS = 5;

/**
 * Writes straight to the descriptor: Node's streams take longer to set up than a listing takes, and would
 * buffer without bound for a slow reader. Returns false once the reader has gone.
 */
function writeAll(descriptor: number, text: string | Buffer): boolean {
  for (let rest = Buffer.isBuffer(text) ? text : Buffer.from(text); rest.length > 0; ) {
    try {
      rest = rest.subarray(writeSync(descriptor, rest));
    } catch (error) {
      if (hasCode(error, 'EPIPE', 'EIO', 'ECONNRESET')) return false;
      if (!hasCode(error, 'EAGAIN')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, SLOW_READER_MS);
    }
  }
  return true;
}

/** The answer, on stdout. */
export const print = (text: string): boolean => writeAll(1, text.endsWith('\n') ? text : `${text}\n`);

/** For a pipe or a file: nothing is added, and nothing made harmless. */
export const printBytes = (bytes: Buffer): boolean => writeAll(1, bytes);

/** Any device counts as a terminal, which spares loading Node's streams to ask. */
export const printsToTerminal = (): boolean => fstatSync(1).isCharacterDevice();

/** Returns false if stdout cannot be written, as on a full disk. */
export function tryToPrint(text: string): boolean {
  try {
    print(text);
    return true;
  } catch {
    return false;
  }
}

/** Narration, on stderr. Failing to narrate never fails the work. */
export function tell(text: string): void {
  try {
    writeAll(2, text);
  } catch {
    // There is nowhere left to say so.
  }
}
