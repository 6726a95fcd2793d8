import { parse } from 'smol-toml';
import { CoppiceError, messageOf } from '../model/errors.ts';
import { lstat, readText } from '../system/files.ts';

const MAX_BYTES = 1024 * 1024;

export function readToml(path: string): Record<string, unknown> | undefined {
  try {
    if ((lstat(path)?.size ?? 0) > MAX_BYTES) throw new Error('it is larger than 1 MiB');
    const text = readText(path);
    if (text?.includes('\0')) throw new Error('it is not UTF-8 text; save it as UTF-8, not UTF-16');
    return text === undefined ? undefined : parse(text);
  } catch (error) {
    throw new CoppiceError('invalid-config', `${path}: ${messageOf(error).trim()}`);
  }
}
