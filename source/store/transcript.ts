import fs from 'node:fs';
import { dirname } from 'node:path';
import { type TranscriptItem, transcriptItem } from '../model/session.ts';
import { BoundedLog } from '../system/bounded-log.ts';
import { lstat, makePrivateFolder, unlessMissing } from '../system/files.ts';
import type { Layout } from './layout.ts';

const PAGE_BYTES = 8 * 1024 * 1024;
/** A huge turn keeps between one and two of these from its end. */
const ENDING_BYTES = 512 * 1024;
const NEWLINE = 0x0a;

export const gapMark = (text: string, runId = '', at = 0): TranscriptItem => ({
  at,
  runId,
  role: 'system',
  text: `\n[${text}]\n`,
});

/** A session's conversation, one JSON item a line. It only grows, so no turn can cost an earlier one. */
export class Transcript {
  readonly #path: string;
  /** The first release moved a full file here. */
  readonly #older: string;
  /** The newest text of a turn too long to keep whole, until that turn ends. */
  readonly ending: BoundedLog<TranscriptItem>;

  constructor(layout: Layout, sessionId: string) {
    this.#path = layout.transcripts(sessionId);
    this.#older = `${this.#path}.1`;
    this.ending = new BoundedLog(`${this.#path}.ending`, ENDING_BYTES);
  }

  append(...items: TranscriptItem[]): void {
    makePrivateFolder(dirname(this.#path));
    const size = sizeOf(this.#path);
    const isTorn = size > 0 && readRange(this.#path, size - 1, size)[0] !== NEWLINE;
    const lines = items.map((item) => `${JSON.stringify(item)}\n`).join('');
    fs.appendFileSync(this.#path, isTorn ? `\n${lines}` : lines, { mode: 0o600 });
  }

  /** Moves the end of a huge turn to its place. */
  keepEnding(): void {
    const { items } = this.ending.tail();
    if (items.length === 0) return;
    this.append(...items);
    this.ending.delete();
  }

  /** The items in the `maxBytes` that lie `before` a position. `earlier` is the position for those before them. */
  read({ maxBytes = PAGE_BYTES, before }: { maxBytes?: number; before?: number } = {}) {
    const olderSize = sizeOf(this.#older);
    const size = olderSize + sizeOf(this.#path);
    const end = Math.min(before ?? size, size);
    const ending = before === undefined ? this.ending.tail(maxBytes).items : [];
    const room = Math.min(maxBytes, PAGE_BYTES) - (ending.length > 0 ? JSON.stringify(ending).length : 0);
    const start = Math.max(0, end - Math.max(room, 0));
    const bytes = Buffer.concat([
      readRange(this.#older, start, Math.min(end, olderSize)),
      readRange(this.#path, Math.max(0, start - olderSize), end - olderSize),
    ]);
    const first = start > 0 ? bytes.indexOf(NEWLINE) + 1 : 0;
    // A last line without its end is still being written.
    const lines = bytes.toString('utf8', first).split('\n').slice(0, -1);
    const items = [...lines.filter(Boolean).map(parseItem), ...ending];
    return { items, earlier: start > 0 ? start + first : undefined };
  }

  get size(): number {
    return sizeOf(this.#path);
  }

  /** The items added since `size` was `position`, and the position after them. */
  since(position: number): { items: TranscriptItem[]; position: number } {
    const bytes = readRange(this.#path, position, Math.min(this.size, position + PAGE_BYTES));
    const whole = bytes.lastIndexOf(NEWLINE) + 1;
    const lines = bytes.toString('utf8', 0, whole).split('\n');
    return { items: lines.filter(Boolean).map(parseItem), position: position + whole };
  }

  delete(): void {
    for (const path of [this.#path, this.#older]) fs.rmSync(path, { force: true });
    this.ending.delete();
  }
}

const sizeOf = (path: string) => lstat(path)?.size ?? 0;

function readRange(path: string, start: number, end: number): Buffer {
  const descriptor = end > start ? unlessMissing(() => fs.openSync(path, 'r')) : undefined;
  if (descriptor === undefined) return Buffer.alloc(0);
  try {
    const bytes = Buffer.alloc(end - start);
    return bytes.subarray(0, fs.readSync(descriptor, bytes, 0, bytes.length, start));
  } finally {
    fs.closeSync(descriptor);
  }
}

function parseItem(line: string): TranscriptItem {
  try {
    return transcriptItem.parse(JSON.parse(line));
  } catch {
    return gapMark('A piece here was cut short as it was saved, as by a full disk.');
  }
}
