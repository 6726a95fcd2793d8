import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { hasCode } from '../model/errors.ts';
import { trashNameFor } from '../model/names.ts';
import { exists, listFolder, makePrivateFolder, unlessMissing } from '../system/files.ts';
import { SYSTEM_TOOLS, startInBackground } from '../system/process.ts';
import { makeFolderWritable } from '../system/trees.ts';
import type { Layout } from './layout.ts';

/** `find` follows no link and, with -xdev, enters no mounted disk. The second try is for read-only folders. */
const DELETE = `find "$@" -xdev -depth -delete ||
{ find "$@" -xdev -type d ! -perm -700 -exec chmod u+rwx {} \\; ; find "$@" -xdev -depth -delete; }`;

/** Takes `paths` away at once, whatever their size, and deletes them in the background. */
export function discard(layout: Layout, ...paths: string[]): void {
  deleteInBackground(
    paths.flatMap((path) => unlessMissing(() => (exists(path) ? moveToTrash(layout, path) : [])) ?? []),
  );
}

/** Deletes what a background deletion left, if it was cut short. */
export function emptyTrash(layout: Layout): void {
  deleteInBackground(listFolder(layout.trash()).map((name) => layout.trash(name)));
}

function moveToTrash(layout: Layout, path: string): string {
  const name = trashNameFor(randomUUID());
  makeFolderWritable(path);
  try {
    makePrivateFolder(layout.trash());
    fs.renameSync(path, layout.trash(name));
    return layout.trash(name);
  } catch (error) {
    if (!hasCode(error, 'EXDEV', 'ENOSPC')) throw error;
    const beside = join(dirname(path), name);
    fs.renameSync(path, beside);
    return beside;
  }
}

function deleteInBackground(paths: string[]): void {
  if (paths.length === 0) return;
  startInBackground({
    program: '/bin/sh',
    args: ['-c', DELETE, 'coppice-trash', ...paths],
    env: SYSTEM_TOOLS,
  });
}
