import fs from 'node:fs';
import { listFolder, makePrivateFolder } from '../system/files.ts';
import { isAlive } from '../system/process-tree.ts';
import type { Layout } from './layout.ts';

/** A folder for files that matter only until `work` ends. */
export async function withScratch<Result>(
  layout: Layout,
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  makePrivateFolder(layout.scratch());
  const folder = fs.mkdtempSync(layout.scratch(`${process.pid}-`));
  try {
    return await work(folder);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** The scratch folders of processes that died. */
export function abandonedScratch(layout: Layout): string[] {
  return listFolder(layout.scratch())
    .filter((name) => /^\d+-/.test(name) && !isAlive(Number.parseInt(name, 10)))
    .map((name) => layout.scratch(name));
}
