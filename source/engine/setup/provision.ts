import { createHash } from 'node:crypto';
import fs from 'node:fs';
import type { Entry } from '../../model/entry.ts';
import { count } from '../../model/text.ts';
import { type Provisioned, readCheckoutNotes, writeCheckoutNotes } from '../../store/checkout-notes.ts';
import type { Layout } from '../../store/layout.ts';
import { lstat } from '../../system/files.ts';
import { onDisk, type RawPath } from '../../system/raw-path.ts';
import type { Context } from '../core/context.ts';
import { stage } from '../core/stage.ts';
import { copyIn, mayWrite } from './copy-in.ts';

const MAX_HASHED_BYTES = 1024 * 1024;

/**
 * Copies files and links from the source checkout, and remembers them. Only those in `replace` are overwritten.
 * Returns the paths at which something else was in the way.
 */
export async function provision(
  context: Context,
  entry: Entry,
  files: readonly RawPath[],
  replace: ReadonlySet<RawPath> = new Set(),
): Promise<RawPath[]> {
  // Any of them may be a secret.
  if (entry.untrusted) return [];
  const copyAll = () => copyAndRemember(context, entry, files, replace);
  const detail = ({ copied }: { copied: number }) => ({ detail: count(copied, 'file') });
  return (await stage(context, 'copy', entry, copyAll, detail)).blocked;
}

export async function copyAndRemember(
  context: Context,
  entry: Entry,
  files: readonly RawPath[],
  replace: ReadonlySet<RawPath> = new Set(),
) {
  const all = [...new Set(files)];
  const wanted = all.filter((path) => mayWrite(entry.path, path, replace.has(path)));
  const versions = wanted.map((path) => ({ path, replacing: lstat(onDisk(entry.path, path))?.ctimeMs }));
  // Named first, so that after a crash none of them can be taken for the agent's work and committed.
  remember(context.layout, entry, wanted.map(asChanged));
  const copied = new Map<RawPath, Provisioned>();
  for (const { path, replacing } of versions) {
    context.signal?.throwIfAborted();
    if (await copyIn(context, entry, path, replacing))
      for (const file of asItIs(entry.path, path)) copied.set(path, file);
  }
  remember(context.layout, entry, [...copied.values()]);
  const isBlocked = (path: RawPath) => !copied.has(path) && !mayWrite(entry.path, path, false);
  return { copied: copied.size, blocked: all.filter(isBlocked) };
}

export function remember(layout: Layout, { id }: Entry, files: readonly Provisioned[]): void {
  if (files.length === 0) return;
  const notes = readCheckoutNotes(layout, id);
  const byPath = new Map([...notes.provisioned, ...files].map((file) => [file.path, file]));
  writeCheckoutNotes(layout, id, { ...notes, provisioned: [...byPath.values()] });
}

export function provisionedPaths(layout: Layout, { id }: Entry): Set<RawPath> {
  return new Set(readCheckoutNotes(layout, id).provisioned.map(({ path }) => path));
}

export function changedProvisioned(layout: Layout, entry: Entry): RawPath[] {
  const { provisioned } = readCheckoutNotes(layout, entry.id);
  return provisioned.filter((file) => hasChanged(entry.path, file)).map(({ path }) => path);
}

export const asChanged = (path: RawPath): Provisioned => ({ path, ctimeMs: 0, mode: 0 });

export function asItIs(root: string, path: RawPath): Provisioned[] {
  const stats = lstat(onDisk(root, path));
  if (!stats) return [];
  const { ctimeMs, mode } = stats;
  if (stats.isSymbolicLink()) return [{ path, ctimeMs, mode, target: targetOf(root, path) }];
  if (!stats.isFile()) return [];
  return [{ path, ctimeMs, mode, sha256: stats.size <= MAX_HASHED_BYTES ? digest(root, path) : undefined }];
}

/** A deleted one has not changed: the source still has it. */
export function hasChanged(root: string, file: Provisioned): boolean {
  const stats = lstat(onDisk(root, file.path));
  if (!stats) return false;
  if (stats.mode !== file.mode) return true;
  if (file.target !== undefined) return targetOf(root, file.path) !== file.target;
  if (!file.sha256) return stats.ctimeMs !== file.ctimeMs;
  return stats.size > MAX_HASHED_BYTES || digest(root, file.path) !== file.sha256;
}

const targetOf = (root: string, link: RawPath): RawPath => fs.readlinkSync(onDisk(root, link), 'latin1');

function digest(root: string, path: RawPath): string {
  return createHash('sha256')
    .update(fs.readFileSync(onDisk(root, path)))
    .digest('hex');
}
