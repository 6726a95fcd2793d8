import fs from 'node:fs';
import { parse, TomlError } from 'smol-toml';
import { CoppiceError, messageOf } from '../model/errors.ts';
import { readText, unlessMissing } from '../system/files.ts';

const MAX_BYTES = 1024 * 1024;

export function readToml(path: string): Record<string, unknown> | undefined {
  try {
    const stats = unlessMissing(() => fs.statSync(path));
    if (stats && !stats.isFile()) throw new Error('it is not a regular file');
    if (stats && stats.size > MAX_BYTES) throw new Error('it is larger than 1 MiB');
    const text = readText(path);
    if (text?.includes('\0')) throw new Error('it is not UTF-8 text; save it as UTF-8, not UTF-16');
    if (text && /\r[^\r\n]/.test(text))
      throw new Error('it has lines that end in a bare CR; save it with LF or CRLF');
    return text === undefined ? undefined : parseOrExplain(text);
  } catch (error) {
    throw new CoppiceError('invalid-config', `${path}: ${messageOf(error).trim()}`);
  }
}

/** The parser points at a no-break space, which looks like any other. */
function parseOrExplain(text: string): Record<string, unknown> {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError) || !text.split('\n')[error.line - 1]?.includes('\u00a0')) throw error;
    throw new Error(
      `${error.message.trim()}\nLine ${error.line} has a no-break space (U+00A0); type a plain one.`,
    );
  }
}
