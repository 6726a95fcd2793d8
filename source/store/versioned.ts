import { CoppiceError, messageOf } from '../model/errors.ts';
import { readText, writeDurably } from '../system/files.ts';

/** The newest that this release reads. A file is written as the oldest version whose readers treat it safely. */
export const FORMAT_VERSION = 2;

export function refuseNewer(path: string, version: unknown): void {
  if (typeof version !== 'number' || version <= FORMAT_VERSION) return;
  throw new CoppiceError(
    'newer-format',
    `${path} was written by a newer Coppice (format version ${version}; this one reads ${FORMAT_VERSION}).`,
    'Upgrade Coppice. The file has not been touched.',
  );
}

export function readVersioned<Content>(path: string): Content | undefined {
  const text = readText(path);
  if (text === undefined) return undefined;
  let parsed: { version: unknown };
  try {
    parsed = JSON.parse(text);
  } catch (error) {
    throw new CoppiceError('system', `${path} is damaged: ${messageOf(error)}`);
  }
  const { version, ...content } = { ...parsed };
  refuseNewer(path, version);
  return content as Content;
}

export function toVersioned(content: object, version = 1): string {
  return `${JSON.stringify({ version, ...content })}\n`;
}

export function writeVersioned(path: string, content: object, version = 1): void {
  writeDurably(path, toVersioned(content, version));
}
