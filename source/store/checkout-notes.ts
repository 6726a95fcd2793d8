import fs from 'node:fs';
import { hasCode } from '../model/errors.ts';
import { makePrivateFolder, replaceFile } from '../system/files.ts';
import type { RawPath } from '../system/raw-path.ts';
import { checkpointCache } from './checkpoints.ts';
import type { Layout } from './layout.ts';
import { readVersioned, toVersioned, writeVersioned } from './versioned.ts';

/** Proof of which files are still as git wrote them. Without it every file is read. */
export type Baseline = {
  /** By the file system's clock, which dates the files. */
  at: number;
  commit: string;
  /** A digest of the settings that decide how git converts files. */
  conversion: string;
};

/** A file or link that provisioning put in, as it was then. */
export type Provisioned = {
  path: RawPath;
  ctimeMs: number;
  mode: number;
  sha256?: string;
  /** Where a link leads. */
  target?: RawPath;
  /** The setup script made it, so it is no copy of the source's. */
  bySetup?: boolean;
};

/** What we know about a live checkout that is too big or too private for the registry. */
export type CheckoutNotes = {
  baseline?: Baseline;
  provisioned: Provisioned[];
  /** The dependency folders that it was given, and when, by the file system's clock. */
  dependencies?: { folders: string[]; at: number };
};

export function readCheckoutNotes(layout: Layout, id: string): CheckoutNotes {
  try {
    return readVersioned<CheckoutNotes>(layout.checkouts(id)) ?? { provisioned: [] };
  } catch (error) {
    if (hasCode(error, 'newer-format')) throw error;
    return { provisioned: [] };
  }
}

export function writeCheckoutNotes(layout: Layout, id: string, notes: CheckoutNotes): void {
  // Losing the baseline costs only time; losing the list could let a secret into a commit.
  if (notes.provisioned.length > 0) writeVersioned(layout.checkouts(id), notes);
  else replaceFile(layout.checkouts(id), toVersioned(notes));
}

export function keepCheckoutIndex(layout: Layout, id: string, indexFile: string): void {
  makePrivateFolder(layout.indexes());
  fs.copyFileSync(indexFile, layout.indexes(id), fs.constants.COPYFILE_FICLONE);
  // Git reads again every file as new as its index. Change times make that needless.
  const { atime, mtimeMs } = fs.statSync(layout.indexes(id));
  fs.utimesSync(layout.indexes(id), atime, mtimeMs / 1000 + 2);
}

export function deleteCheckoutNotes(layout: Layout, id: string): void {
  for (const path of [
    layout.checkouts(id),
    layout.indexes(id),
    layout.statuses(id),
    checkpointCache(layout, id),
  ])
    fs.rmSync(path, { force: true, recursive: true });
}
