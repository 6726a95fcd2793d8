import fs from 'node:fs';
import { basename } from 'node:path';
import type { SyncAdapter } from 'lowdb';
import type { Card } from '../model/card.ts';
import type { Entry } from '../model/entry.ts';
import { CoppiceError, messageOf } from '../model/errors.ts';
import type { Session } from '../model/session.ts';
import { exists, listFolder, unlessMissing, writeDurably } from '../system/files.ts';
import type { Layout } from './layout.ts';
import { needsFormat2 } from './registry-format.ts';
import { refuseNewer } from './versioned.ts';

export type Items = { worktrees: Entry; sessions: Session; cards: Card };
export type Collection = keyof Items;
export type RegistryData = { readonly version: number } & {
  readonly [Name in Collection]: readonly Items[Name][];
};

/** The strings without which an item is useless. */
const REQUIRED: { [Name in Collection]: (keyof Items[Name] & string)[] } = {
  worktrees: ['id', 'name', 'path', 'branch', 'repoRoot', 'commonDir', 'adminDir', 'ownerKind'],
  sessions: ['id', 'sessionId', 'agentId', 'state'],
  cards: ['id', 'title', 'status'],
};

export const COLLECTIONS = Object.keys(REQUIRED) as Collection[];
export const EMPTY_REGISTRY: RegistryData = {
  version: 1,
  worktrees: [],
  sessions: [],
  cards: [],
};

/** Lowdb's own file adapter does not sync, and would take a missing file for an empty one. */
export class RegistryFile implements SyncAdapter<RegistryData> {
  readonly #layout: Layout;
  #last: { bytes: Buffer; data: RegistryData } | undefined;

  constructor(layout: Layout) {
    this.#layout = layout;
  }

  read(): RegistryData {
    const bytes = unlessMissing(() => fs.readFileSync(this.#layout.registry));
    if (!bytes) {
      if (!this.#hasExisted()) return EMPTY_REGISTRY;
      // Another process may have just written the first one.
      if (exists(this.#layout.registry)) return this.read();
      throw this.#damaged('it is missing');
    }
    if (!this.#last?.bytes.equals(bytes)) this.#last = { bytes, data: this.#parse(bytes) };
    return this.#last.data;
  }

  write(records: RegistryData): void {
    const data = { ...records, version: needsFormat2(records) ? 2 : 1 };
    const bytes = Buffer.from(`${JSON.stringify(data)}\n`);
    writeDurably(this.#layout.registry, bytes);
    this.#last = { bytes, data };
  }

  /** Whether the state folder holds what only comes after a first record. */
  #hasExisted(): boolean {
    const { records, snapshots, checkouts, journal, worktrees } = this.#layout;
    if (this.#last || listFolder(records()).length + listFolder(snapshots()).length > 0) return true;
    const isFinished = (id: string) => !exists(journal(id)) && exists(checkouts(id));
    return (
      listFolder(checkouts()).some((name) => isFinished(basename(name, '.json'))) &&
      listFolder(worktrees()).some((name) => listFolder(worktrees(name)).length > 0)
    );
  }

  #parse(bytes: Buffer): RegistryData {
    let data: RegistryData | null;
    try {
      data = JSON.parse(new TextDecoder().decode(bytes));
    } catch (error) {
      throw this.#damaged(messageOf(error));
    }
    refuseNewer(this.#layout.registry, data?.version);
    if (data?.version !== 1 && data?.version !== 2) throw this.#damaged('it has no format version');
    for (const name of COLLECTIONS) {
      const items: unknown = data[name];
      if (!Array.isArray(items) || !items.every((item) => isComplete(name, item))) {
        throw this.#damaged(`its list of ${name} is incomplete`);
      }
    }
    return data;
  }

  #damaged(cause: string): CoppiceError {
    return new CoppiceError(
      'registry-damaged',
      `The registry ${this.#layout.registry} is damaged: ${cause}. "coppice doctor --fix" rebuilds it.`,
      'No worktree or snapshot has been touched.',
    );
  }
}

export function isComplete(collection: Collection, item: Record<string, unknown> | undefined): boolean {
  return REQUIRED[collection].every((key) => typeof item?.[key] === 'string');
}
