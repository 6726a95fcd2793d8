import fs from 'node:fs';
import { join } from 'node:path';
import { hasCode } from '../model/errors.ts';
import { listFolder, replaceFile } from '../system/files.ts';
import type { Layout } from './layout.ts';
import { type Collection, type Items, isComplete } from './registry-file.ts';
import { readVersioned, toVersioned } from './versioned.ts';

// Each item of the registry also has a file of its own, from which a damaged registry is rebuilt.

const copyPath = (layout: Layout, collection: Collection, id: string) =>
  join(layout.records(collection), `${encodeURIComponent(id)}.json`);

export function updateCopy(layout: Layout, collection: Collection, id: string, item?: object): void {
  const path = copyPath(layout, collection, id);
  if (item) replaceFile(path, toVersioned(item));
  else fs.rmSync(path, { force: true });
}

/** Oldest first, as in the registry. A damaged copy is left out. */
export function readCopies<Name extends Collection>(layout: Layout, collection: Name): Items[Name][] {
  const folder = layout.records(collection);
  const copies = listFolder(folder)
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => {
      try {
        const item = readVersioned<Items[Name]>(join(folder, name));
        return item && isComplete(collection, item) ? [item] : [];
      } catch (error) {
        if (hasCode(error, 'newer-format')) throw error;
        return [];
      }
    });
  return copies.sort((a, b) => a.createdAt - b.createdAt);
}
