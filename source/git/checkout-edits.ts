import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { listFolder, lstat } from '../system/files.ts';
import { onDisk } from '../system/raw-path.ts';
import type { Git } from './git.ts';
import { editIndex, MODE, type TreeItem } from './index-file.ts';

// Git compares times in whole seconds. It never sees an edit that keeps a file's size and comes in the second
// in which git wrote the file, if the checkout lasts into a later second. The index has the nanoseconds,
// though no command prints them in a fixed form; gitformat-index(5) describes the file.

type Checkout = { folder: string; indexFile: string; commit: string };

const HEADER_BYTES = 12;
const STAT_BYTES = 40;
const HAS_MORE_FLAGS = 0x4000;
const ROUNDING_MS = 0.001;

/** Makes git see whatever was edited while it was writing a checkout. Returns whether anything was. */
export async function revealEditsDuringCheckout(git: Git, checkout: Checkout): Promise<boolean> {
  const { folder, indexFile, commit } = checkout;
  const parts = listFolder(dirname(indexFile)).filter(
    (name) => name === basename(indexFile) || name.startsWith('sharedindex.'),
  );
  const edited = parts.flatMap((name) =>
    findEdited(folder, fs.readFileSync(join(dirname(indexFile), name)), commit.length / 2),
  );
  await editIndex(git.withoutHooks(), { set: edited });
  return edited.length > 0;
}

function findEdited(folder: string, index: Buffer, idBytes: number): TreeItem[] {
  const sharesPrefixes = index.readUInt32BE(4) === 4;
  const edited: TreeItem[] = [];
  let path = '';
  for (let left = index.readUInt32BE(8), at = HEADER_BYTES; left > 0; left--) {
    const flagsAt = at + STAT_BYTES + idBytes;
    const nameAt = flagsAt + (index.readUInt16BE(flagsAt) & HAS_MORE_FLAGS ? 4 : 2);
    const [dropped, restAt] = sharesPrefixes ? readVarint(index, nameAt) : [path.length, nameAt];
    const end = index.indexOf(0, restAt);
    path = path.slice(0, path.length - dropped) + index.toString('latin1', restAt, end);
    const nanoseconds = index.readUInt32BE(at + 12);
    // There are none for a file that was left out, or from a git that does not record them.
    const now = path && nanoseconds ? lstat(onDisk(folder, path)) : undefined;
    if (now && Math.abs(now.mtimeMs - index.readUInt32BE(at + 8) * 1000 - nanoseconds / 1e6) > ROUNDING_MS) {
      const mode = index.readUInt32BE(at + 24).toString(8);
      if (mode !== MODE.submodule)
        edited.push({ path, mode, id: index.toString('hex', at + STAT_BYTES, flagsAt) });
    }
    at = sharesPrefixes ? end + 1 : at + ((end - at + 8) & ~7);
  }
  return edited;
}

function readVarint(bytes: Buffer, from: number): [value: number, next: number] {
  let value = -1;
  for (let at = from; ; at++) {
    const byte = bytes.readUInt8(at);
    value = (value + 1) * 128 + (byte & 127);
    if (byte < 128) return [value, at + 1];
  }
}
