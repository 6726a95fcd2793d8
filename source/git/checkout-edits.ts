import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { listFolder, lstat } from '../system/files.ts';
import { onDisk, type RawPath } from '../system/raw-path.ts';
import type { Git } from './git.ts';
import { editIndex, type IndexEntry, MODE, readIndex } from './index-file.ts';

// Git compares times in whole seconds. It never sees an edit that keeps a file's size and comes in the second
// in which git wrote the file, if the checkout lasts into a later second. The index has the nanoseconds,
// though no command prints them in a fixed form; gitformat-index(5) describes the file.

type Checkout = {
  folder: string;
  indexFile: string;
  commit: string;
  /** When anyone could first write in the folder. Files from an earlier second need no look. */
  openSince?: number;
};

const HEADER_BYTES = 12;
const STAT_BYTES = 40;
const HAS_MORE_FLAGS = 0x4000;
/** All ones stand for a longer name too. */
const NAME_LENGTH = 0xfff;
const ROUNDING_MS = 0.001;

/** Makes git see whatever was edited while it was writing a checkout. Returns whether anything was. */
export async function revealEditsDuringCheckout(git: Git, checkout: Checkout): Promise<boolean> {
  const { indexFile } = checkout;
  const parts = listFolder(dirname(indexFile)).filter(
    (name) => name === basename(indexFile) || name.startsWith('sharedindex.'),
  );
  const paths = new Set(
    parts.flatMap((name) => findEdited(checkout, fs.readFileSync(join(dirname(indexFile), name)))),
  );
  if (paths.size === 0) return false;
  // A shared index also holds entries that have been replaced, so git says what they are now.
  const edited = (await readIndex(git)).filter((entry) => paths.has(entry.path) && isPlain(entry));
  await editIndex(git.withoutHooks(), { set: edited });
  return edited.length > 0;
}

/** Setting an entry afresh would drop its flags. */
const isPlain = ({ mode, stage, assumeUnchanged, skipWorktree, intentToAdd }: IndexEntry) =>
  mode !== MODE.submodule && stage === 0 && !assumeUnchanged && !skipWorktree && !intentToAdd;

function findEdited({ folder, commit, openSince = 0 }: Checkout, index: Buffer): RawPath[] {
  const idBytes = commit.length / 2;
  const firstSecond = Math.floor(openSince / 1000);
  const sharesPrefixes = index.readUInt32BE(4) === 4;
  const view = new DataView(index.buffer, index.byteOffset, index.length);
  const edited: RawPath[] = [];
  let path = '';
  for (let left = view.getUint32(8), at = HEADER_BYTES; left > 0; left--) {
    const flagsAt = at + STAT_BYTES + idBytes;
    const flags = view.getUint16(flagsAt);
    const nameAt = flagsAt + (flags & HAS_MORE_FLAGS ? 4 : 2);
    const seconds = view.getUint32(at + 8);
    if (seconds < firstSecond && !sharesPrefixes && (flags & NAME_LENGTH) !== NAME_LENGTH) {
      at += padded(nameAt + (flags & NAME_LENGTH) - at);
      continue;
    }
    const [dropped, restAt] = sharesPrefixes ? readVarint(index, nameAt) : [path.length, nameAt];
    const end = index.indexOf(0, restAt);
    path = path.slice(0, path.length - dropped) + index.toString('latin1', restAt, end);
    const nanoseconds = view.getUint32(at + 12);
    // There are no nanoseconds for a file that was left out, or from a git that does not record them.
    const now = path && nanoseconds && seconds >= firstSecond ? lstat(onDisk(folder, path)) : undefined;
    const isSameSecond = now && Math.floor(now.mtimeMs / 1000) === seconds;
    // Git sees another size by itself.
    const isSameSize = now?.size === view.getUint32(at + STAT_BYTES - 4);
    if (
      isSameSecond &&
      isSameSize &&
      Math.abs(now.mtimeMs - seconds * 1000 - nanoseconds / 1e6) > ROUNDING_MS
    )
      edited.push(path);
    at = sharesPrefixes ? end + 1 : at + padded(end - at);
  }
  return edited;
}

const padded = (entryBytes: number) => (entryBytes + 8) & ~7;

function readVarint(bytes: Buffer, from: number): [value: number, next: number] {
  let value = -1;
  for (let at = from; ; at++) {
    const byte = bytes.readUInt8(at);
    value = (value + 1) * 128 + (byte & 127);
    if (byte < 128) return [value, at + 1];
  }
}
