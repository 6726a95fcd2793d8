import fs from 'node:fs';
import { LowSync } from 'lowdb';
import { exists } from '../system/files.ts';
import { withLock } from '../system/locks.ts';
import type { Layout } from './layout.ts';
import { updateCopy } from './record-copies.ts';
import {
  type Collection,
  EMPTY_REGISTRY,
  type Items,
  type RegistryData,
  RegistryFile,
} from './registry-file.ts';

/** The records of worktrees, sessions and cards, shared by every process that uses the state folder. */
export class Registry {
  readonly #layout: Layout;
  readonly #db: LowSync<RegistryData>;

  constructor(layout: Layout) {
    this.#layout = layout;
    this.#db = new LowSync(new RegistryFile(layout), EMPTY_REGISTRY);
  }

  /** Needs no lock, since the file is only ever replaced whole. */
  read(): RegistryData {
    this.#db.read();
    return this.#db.data;
  }

  get<Name extends Collection>(collection: Name, id: string): Items[Name] | undefined {
    return new Transaction(this.read()).get(collection, id);
  }

  /** `change` sees the latest data and has the registry to itself. If it throws, nothing is written. */
  update<Result>(change: (transaction: Transaction) => Result): Promise<Result> {
    return withLock(this.#layout.locks('registry'), () => {
      const transaction = new Transaction(this.read());
      const result = change(transaction);
      if (transaction.touched.length > 0) this.#write(transaction.data);
      for (const [collection, id] of transaction.touched)
        this.#copy(collection, id, transaction.get(collection, id));
      return result;
    });
  }

  /** A crash may have come between a change and its copy. */
  refreshCopy(collection: Collection, id: string): Promise<void> {
    return withLock(this.#layout.locks('registry'), () =>
      this.#copy(collection, id, this.get(collection, id)),
    );
  }

  /** Replaces a damaged or missing registry. Returns where the damaged file is kept. */
  rebuild(gather: () => RegistryData, stamp: number): Promise<string | undefined> {
    return withLock(this.#layout.locks('registry'), () => {
      const data = gather();
      const kept = exists(this.#layout.registry) ? `${this.#layout.registry}.damaged-${stamp}` : undefined;
      if (kept) fs.copyFileSync(this.#layout.registry, kept);
      this.#write(data);
      return kept;
    });
  }

  #copy(collection: Collection, id: string, item: object | undefined): void {
    try {
      updateCopy(this.#layout, collection, id, item);
    } catch {
      // The change itself is made; `doctor --fix` mends a stale copy.
    }
  }

  #write(data: RegistryData): void {
    this.#db.data = data;
    this.#db.write();
  }
}

/** Changes make new lists and items, so data that was read earlier never changes under its reader. */
export class Transaction {
  data: RegistryData;
  readonly touched: [Collection, string][] = [];

  constructor(data: RegistryData) {
    this.data = data;
  }

  get<Name extends Collection>(collection: Name, id: string): Items[Name] | undefined {
    return this.#list(collection).find((item) => item.id === id);
  }

  put<Name extends Collection>(collection: Name, item: Items[Name]): Items[Name] {
    const items = this.#list(collection);
    const index = items.findIndex(({ id }) => id === item.id);
    this.#replace(collection, item.id, index < 0 ? [...items, item] : items.with(index, item));
    return item;
  }

  /** Does nothing when the item has gone. */
  patch<Name extends Collection>(
    collection: Name,
    id: string,
    changes: Partial<Items[Name]>,
  ): Items[Name] | undefined {
    const item = this.get(collection, id);
    return item && this.put(collection, { ...item, ...changes });
  }

  delete(collection: Collection, id: string): void {
    const rest = this.#list(collection).filter((item) => item.id !== id);
    this.#replace(collection, id, rest);
  }

  #list<Name extends Collection>(collection: Name): readonly Items[Name][] {
    return this.data[collection] as readonly Items[Name][];
  }

  #replace(collection: Collection, id: string, items: readonly object[]): void {
    this.data = { ...this.data, [collection]: items };
    this.touched.push([collection, id]);
  }
}
