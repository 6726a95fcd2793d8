import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import type { Screen, TerminalRef, TerminalRow } from '../model/terminal/terminal.ts';
import { listFolder, replaceFile } from '../system/files.ts';
import { isLocked } from '../system/locks.ts';
import type { Layout } from './layout.ts';
import { readVersioned, toVersioned } from './versioned.ts';

// Each terminal has a few files of one name. Its holder writes them, and holds the lock for as long as it lives.

export type Terminal = TerminalRow & { protocol: number; lease?: string };
export type TerminalRecord = Omit<Terminal, 'isOpen'>;

const RECORD = /^[0-9a-f]{16}\.json$/;

export const terminalsFolder = (layout: Layout): string => join(layout.root, 'terminals');

/** Short, because a socket's path must be. */
const idOf = ({ owner, name }: TerminalRef) =>
  createHash('sha256').update(`${owner}\0${name}`).digest('hex').slice(0, 16);

export function terminalFile(layout: Layout, terminal: TerminalRef, extension: string): string {
  return join(terminalsFolder(layout), `${idOf(terminal)}.${extension}`);
}

export function findTerminal(layout: Layout, terminal: TerminalRef): Terminal | undefined {
  return readTerminal(terminalFile(layout, terminal, 'json'));
}

/** Open and ended ones, oldest first. */
export function listTerminals(layout: Layout, owner?: string): Terminal[] {
  const folder = terminalsFolder(layout);
  return listFolder(folder)
    .flatMap((name) => (RECORD.test(name) && readTerminal(join(folder, name))) || [])
    .filter((terminal) => owner === undefined || terminal.owner === owner)
    .sort((a, b) => a.startedAt - b.startedAt);
}

export function hasOpenTerminal(layout: Layout): boolean {
  const folder = terminalsFolder(layout);
  return listFolder(folder).some((name) => name.endsWith('.lock') && isLocked(join(folder, name)));
}

export function writeTerminal(layout: Layout, record: TerminalRecord): void {
  replaceFile(terminalFile(layout, record, 'json'), toVersioned(record));
}

export function writeLastScreen(layout: Layout, terminal: TerminalRef, screen: Screen): void {
  replaceFile(terminalFile(layout, terminal, 'screen'), toVersioned(screen));
}

export function readLastScreen(layout: Layout, terminal: TerminalRef): Screen | undefined {
  return readIfWhole<Screen>(terminalFile(layout, terminal, 'screen'));
}

/** Deletes all that is kept of an owner's ended terminals. */
export function forgetTerminals(layout: Layout, owner: string): void {
  const folder = terminalsFolder(layout);
  const ended = listTerminals(layout, owner).flatMap((terminal) => (terminal.isOpen ? [] : idOf(terminal)));
  for (const name of listFolder(folder)) {
    if (ended.includes(name.split('.')[0] ?? ''))
      fs.rmSync(join(folder, name), { force: true, recursive: true });
  }
}

function readTerminal(path: string): Terminal | undefined {
  // The lock comes first: a holder writes its ending before it lets go.
  const isHeld = isLocked(path.replace(/json$/, 'lock'));
  const record = readIfWhole<TerminalRecord>(path);
  if (!record?.owner) return undefined;
  if (isHeld && !record.ending) return { ...record, isOpen: true };
  return { ...record, isOpen: false, ending: record.ending ?? { wasClosed: false } };
}

/** A power cut may leave a file empty. Its terminal is over by then, and must not hide the others. */
export function readIfWhole<Content>(path: string): Content | undefined {
  try {
    return readVersioned<Content>(path);
  } catch {
    return undefined;
  }
}
