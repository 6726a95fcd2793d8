import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { hasCode } from '../model/errors.ts';
import { exists, makePrivateFolder } from '../system/files.ts';
import type { Layout } from './layout.ts';
import { readVersioned, writeVersioned } from './versioned.ts';

/** What a person has said about one source checkout. Digests are by the name of the script or command. */
export type TrustRecord = {
  sourceRoot: string;
  trusted: Record<string, string>;
  declined: Record<string, string>;
  /** As they were before a token without `operator.admin` first had an agent work in this checkout. */
  beforeExposure?: Record<string, string>;
  /** The UI has offered `init`. */
  wasOfferedInit?: boolean;
  /** `warm --off` was given, so no spare is kept without asking. */
  wantsNoSpare?: boolean;
};

export const digestOf = (content: string | Buffer) => createHash('sha256').update(content).digest('hex');
const fileName = (sourceRoot: string) => `${digestOf(sourceRoot).slice(0, 32)}.json`;

/** A damaged record trusts nothing, and the next answer replaces it. */
export function readTrust(layout: Layout, sourceRoot: string): TrustRecord {
  const empty = { sourceRoot, trusted: {}, declined: {} };
  try {
    return { ...empty, ...readVersioned<TrustRecord>(layout.trust(fileName(sourceRoot))) };
  } catch (error) {
    if (hasCode(error, 'newer-format')) throw error;
    return empty;
  }
}

export function writeTrust(layout: Layout, record: TrustRecord): void {
  writeVersioned(layout.trust(fileName(record.sourceRoot)), record);
}

export const keepsTrust = (layout: Layout) => exists(layout.trust());

/** The folder appears with all of its first records, once. */
export function beginTrust(layout: Layout, records: readonly TrustRecord[]): void {
  const draft = layout.scratch(`${process.pid}-${randomUUID()}`);
  try {
    makePrivateFolder(draft);
    for (const record of records) writeVersioned(join(draft, fileName(record.sourceRoot)), record);
    fs.renameSync(draft, layout.trust());
  } catch (error) {
    fs.rmSync(draft, { recursive: true, force: true });
    if (!hasCode(error, 'ENOTEMPTY', 'EEXIST')) throw error;
  }
}
