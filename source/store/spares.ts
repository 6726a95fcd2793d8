import { join } from 'node:path';
import { listFolder, replaceFile } from '../system/files.ts';
import type { Layout } from './layout.ts';
import { readVersioned, toVersioned } from './versioned.ts';

/** The wish to keep a repository warm. It outlives each spare checkout. */
export type Warmth = { repoRoot: string; commit: string; lastUsedAt: number; isUnasked?: boolean };

export type SpareFacts = {
  commit: string;
  settings: string;
  /** Files that pass through a filter were left out. */
  partial: boolean;
  /** By the file system's clock, a time when all was as git wrote it. The first release did not note it. */
  filledAt?: number;
};

export function spareIn(folder: string) {
  return { files: join(folder, 'files'), index: join(folder, 'index'), facts: join(folder, 'spare.json') };
}

export const readySpare = (layout: Layout, fingerprint: string) => join(layout.spares(fingerprint), 'ready');
const warmthFile = (layout: Layout, fingerprint: string) => join(layout.spares(fingerprint), 'warm.json');

export const readWarmth = (layout: Layout, fingerprint: string) =>
  readOrForget<Warmth>(warmthFile(layout, fingerprint));
export const readSpareFacts = (folder: string) => readOrForget<SpareFacts>(spareIn(folder).facts);

export function writeWarmth(layout: Layout, fingerprint: string, warmth: Warmth): void {
  replaceFile(warmthFile(layout, fingerprint), toVersioned(warmth));
}

export function writeSpareFacts(folder: string, facts: SpareFacts): void {
  replaceFile(spareIn(folder).facts, toVersioned(facts));
}

export function listWarmth(layout: Layout): { fingerprint: string; warmth: Warmth | undefined }[] {
  return listFolder(layout.spares()).map((fingerprint) => ({
    fingerprint,
    warmth: readWarmth(layout, fingerprint),
  }));
}

/** A spare holds no work, so one that cannot be read is simply not used. */
export function readOrForget<Content>(path: string): Content | undefined {
  try {
    return readVersioned<Content>(path);
  } catch {
    return undefined;
  }
}
