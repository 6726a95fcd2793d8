import { join } from 'node:path';
import { replaceFile } from '../system/files.ts';
import type { RawPath } from '../system/raw-path.ts';
import type { Layout } from './layout.ts';
import { readOrForget } from './spares.ts';
import { toVersioned } from './versioned.ts';

/** How a source checkout's dependency folders stood at one moment. */
export type Sighting = {
  /** A digest of the key files. */
  key: string;
  /** A digest of the folders' names and of the names directly inside them. */
  listing: string;
  /** By the file system's clock. */
  at: number;
};

/** A whole copy of those folders. `naming` are the files in it that spell out the source checkout's path. */
export type CopyFacts = Sighting & {
  folders: string[];
  /** Those of them that `.coppice.toml` lists. */
  listed: string[];
  naming: RawPath[];
};

/** One that waits with the spare. By the file system's clock, nothing was written in it after `copiedAt`. */
export type SpareCopy = CopyFacts & {
  copiedAt: number;
  /** Every folder inside those. A copy that does not name them is not used. */
  subfolders?: RawPath[];
};

export const partsOfCopy = (folder: string) => ({
  files: join(folder, 'files'),
  facts: join(folder, 'copy.json'),
});
export const spareCopy = (layout: Layout, fingerprint: string) =>
  join(layout.spares(fingerprint), 'dependencies');

export const readCopyFacts = (folder: string) => readOrForget<SpareCopy>(partsOfCopy(folder).facts);
export const writeCopyFacts = (folder: string, facts: SpareCopy) =>
  replaceFile(partsOfCopy(folder).facts, toVersioned(facts));

/** The last time that the folders were found to fit their key files. */
export const readSighting = (layout: Layout, fingerprint: string) =>
  readOrForget<Sighting>(layout.installs(fingerprint));

export function writeSighting(layout: Layout, fingerprint: string, sighting: Sighting): void {
  try {
    replaceFile(layout.installs(fingerprint), toVersioned(sighting));
  } catch {
    // Another create is noting the same.
  }
}
