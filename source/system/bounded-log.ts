import fs from 'node:fs';
import { dirname } from 'node:path';
import { lstat, makePrivateFolder, unlessMissing } from './files.ts';
import { tryLock } from './locks.ts';

/** Where a reader stopped. */
export type LogCursor = { inode: number; offset: number };

/** JSON lines that any process may append to. When full it becomes `<path>.1`, replacing the last. */
export class BoundedLog<Item> {
  readonly #path: string;
  readonly #older: string;
  readonly #maxBytes: number;

  constructor(path: string, maxBytes: number) {
    this.#path = path;
    this.#older = `${path}.1`;
    this.#maxBytes = maxBytes;
  }

  append(item: Item): void {
    this.appendText(`${JSON.stringify(item)}\n`);
  }

  /** For a log that people read, and `tail` does not. */
  appendText(text: string): void {
    makePrivateFolder(dirname(this.#path));
    if (this.#isFull()) {
      const release = tryLock(`${this.#path}.lock`);
      try {
        if (release && this.#isFull()) fs.renameSync(this.#path, this.#older);
      } finally {
        release?.();
      }
    }
    fs.appendFileSync(this.#path, text, { mode: 0o600 });
  }

  /** The newest items, as many as fit in `bytes`, oldest first. */
  tail(bytes = 2 * this.#maxBytes): { items: Item[]; cursor: LogCursor } {
    const { items, cursor } = readLines<Item>(this.#path, -bytes);
    const left = bytes - cursor.offset;
    return { items: left > 0 ? [...readLines<Item>(this.#older, -left).items, ...items] : items, cursor };
  }

  since({ inode, offset }: LogCursor): { items: Item[]; cursor: LogCursor } {
    if (lstat(this.#path)?.ino === inode) return readLines(this.#path, offset);
    const missed = lstat(this.#older)?.ino === inode ? readLines<Item>(this.#older, offset).items : [];
    const { items, cursor } = readLines<Item>(this.#path, 0);
    return { items: [...missed, ...items], cursor };
  }

  delete(): void {
    for (const path of [this.#path, this.#older]) fs.rmSync(path, { force: true });
  }

  #isFull(): boolean {
    return (lstat(this.#path)?.size ?? 0) >= this.#maxBytes;
  }
}

/** Reads whole lines from `position`, which counts from the end when negative. */
function readLines<Item>(path: string, position: number): { items: Item[]; cursor: LogCursor } {
  const descriptor = unlessMissing(() => fs.openSync(path, 'r'));
  if (descriptor === undefined) return { items: [], cursor: { inode: 0, offset: 0 } };
  try {
    const { size, ino } = fs.fstatSync(descriptor);
    const start = position < 0 ? Math.max(0, size + position) : Math.min(position, size);
    const bytes = Buffer.alloc(size - start);
    fs.readSync(descriptor, bytes, 0, bytes.length, start);
    const length = bytes.lastIndexOf('\n') + 1;
    const items = bytes
      .toString('utf8', 0, length)
      .split('\n')
      .flatMap(parseLine<Item>);
    return { items, cursor: { inode: ino, offset: start + length } };
  } finally {
    fs.closeSync(descriptor);
  }
}

/** A line cut short by a full disk, or by where the reading began, is skipped. */
function parseLine<Item>(line: string): Item[] {
  try {
    return line.startsWith('{') ? [JSON.parse(line)] : [];
  } catch {
    return [];
  }
}
