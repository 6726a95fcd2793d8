import { createHash } from 'node:crypto';
import fs from 'node:fs';
import type { Entry } from '../../model/entry.ts';
import { hasCode, messageOf } from '../../model/errors.ts';
import { count } from '../../model/text.ts';
import { type Provisioned, readCheckoutNotes, writeCheckoutNotes } from '../../store/checkout-notes.ts';
import type { Layout } from '../../store/layout.ts';
import { lstat } from '../../system/files.ts';
import { fromRaw, onDisk, parentOf, prefixesOf, type RawPath } from '../../system/raw-path.ts';
import { copyTree } from '../../system/trees.ts';
import type { Context } from '../context.ts';
import { stage } from '../stage.ts';

const MAX_HASHED_BYTES = 1024 * 1024;

/** Copies files from the source checkout, and remembers them. Only those in `replace` are overwritten. */
export async function provision(
  context: Context,
  entry: Entry,
  files: readonly RawPath[],
  replace: ReadonlySet<RawPath> = new Set(),
): Promise<void> {
  const copyAll = async () => {
    const wanted = [...new Set(files)].filter((path) => mayWrite(entry.path, path, replace.has(path)));
    // Named first, so that after a crash none of them can be taken for the agent's work and committed.
    remember(context.layout, entry, wanted.map(asChanged));
    const copied: Provisioned[] = [];
    for (const path of wanted) {
      context.signal?.throwIfAborted();
      if (await copyIn(context, entry, path)) copied.push(...asItIs(entry.path, path));
    }
    remember(context.layout, entry, copied);
    return copied.length;
  };
  await stage(context, 'copy', entry, copyAll, (copied) => ({ detail: count(copied, 'file') }));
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
  if (!stats?.isFile()) return [];
  const sha256 = stats.size <= MAX_HASHED_BYTES ? digest(root, path) : undefined;
  return [{ path, ctimeMs: stats.ctimeMs, mode: stats.mode, sha256 }];
}

/** A deleted one has not changed: the source still has it. */
export function hasChanged(root: string, file: Provisioned): boolean {
  const stats = lstat(onDisk(root, file.path));
  if (!stats) return false;
  if (stats.mode !== file.mode) return true;
  if (!file.sha256) return stats.ctimeMs !== file.ctimeMs;
  return stats.size > MAX_HASHED_BYTES || digest(root, file.path) !== file.sha256;
}

function digest(root: string, path: RawPath): string {
  return createHash('sha256')
    .update(fs.readFileSync(onDisk(root, path)))
    .digest('hex');
}

/** A link on the way could lead out of the worktree. */
function mayWrite(root: string, path: RawPath, overwrite: boolean): boolean {
  const clear = prefixesOf(parentOf(path)).every(
    (folder) => lstat(onDisk(root, folder))?.isDirectory() ?? true,
  );
  const present = clear && lstat(onDisk(root, path));
  return clear && (!present || (overwrite && present.isFile()));
}

async function copyIn(context: Context, { sourceRoot, path: root }: Entry, path: RawPath): Promise<boolean> {
  const draft = onDisk(root, `${path}.coppice-draft`);
  try {
    for (const folder of prefixesOf(parentOf(path)).filter((prefix) => !lstat(onDisk(root, prefix)))) {
      fs.mkdirSync(onDisk(root, folder), { mode: fs.statSync(onDisk(sourceRoot, folder)).mode | 0o700 });
    }
    fs.rmSync(draft, { force: true });
    await copyTree(onDisk(sourceRoot, path), draft);
    fs.renameSync(draft, onDisk(root, path));
    return true;
  } catch (error) {
    if (!hasCode(error, 'EACCES', 'ENOENT', 'ENAMETOOLONG')) throw error;
    context.notify('warning', `${fromRaw(path)} was not copied: ${messageOf(error)}`);
    return false;
  }
}
