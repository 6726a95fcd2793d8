import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { hasCode } from '../model/errors.ts';
import { trashNameFor } from '../model/names.ts';
import { exists, listFolder, makePrivateFolder, unlessMissing } from '../system/files.ts';
import { SYSTEM_TOOLS, startInBackground } from '../system/process.ts';
import { isAlive } from '../system/process-tree.ts';
import { makeFolderWritable } from '../system/trees.ts';
import type { Layout } from './layout.ts';

// An item's name tells its state: `NAME` waits, `NAME@PID` is being deleted, `NAME@stuck` could not be.
// `NAME.elsewhere` is a link to an item on another disk.

/**
 * `find` follows no link and, with -xdev, enters no mounted disk. The second try is for read-only folders.
 * Apple's exits 0 when it fails, so only what is left tells.
 */
const DELETE = `wipe() {
  find "$1" -xdev -depth -delete
  [ -e "$1" ] || return 0
  find "$1" -xdev -type d ! -perm -700 -exec chmod u+rwx {} \\;
  find "$1" -xdev -depth -delete
  [ ! -e "$1" ]
}
trash=$1; shift
for item; do
  case $item in /*) wipe "$item"; continue ;; esac
  name=$trash/\${item%@*}
  mv "$trash/$item" "$name@$$" && mine=$name@$$ || mine=$trash/$item
  case $name in
    *.elsewhere) wipe "$(readlink "$mine")" && wipe "$mine" ;;
    *) wipe "$mine" ;;
  esac || mv "$mine" "$name@stuck"
done`;

/** Takes `paths` away at once, whatever their size, and deletes them in the background. */
export function discard(layout: Layout, ...paths: string[]): void {
  deleteInBackground(
    layout,
    paths.flatMap((path) => unlessMissing(() => (exists(path) ? moveToTrash(layout, path) : [])) ?? []),
  );
}

/** Deletes what a killed command, or a killed deletion, left in the trash. */
export function resumeDeletions(layout: Layout): void {
  const isAbandoned = (item: string) => !isStuck(item) && !isAlive(Number(item.split('@')[1]));
  deleteInBackground(layout, listFolder(layout.trash()).filter(isAbandoned));
}

/** Also tries again what could not be deleted before. */
export function emptyTrash(layout: Layout): void {
  deleteInBackground(layout, listFolder(layout.trash()));
}

/** What could not be deleted, such as the files that a container wrote as root. */
export function stuckTrash(layout: Layout): string[] {
  return listFolder(layout.trash())
    .filter(isStuck)
    .map((item) => layout.trash(item))
    .flatMap(
      (path) => (path.endsWith('.elsewhere@stuck') ? unlessMissing(() => fs.readlinkSync(path)) : path) ?? [],
    )
    .filter(exists);
}

const isStuck = (item: string) => item.endsWith('@stuck');

/** Returns its name in the trash, or its whole path if the disk is too full to note it there. */
function moveToTrash(layout: Layout, path: string): string {
  const name = trashNameFor(randomUUID());
  makeFolderWritable(path);
  try {
    makePrivateFolder(layout.trash());
    fs.renameSync(path, layout.trash(name));
    return name;
  } catch (error) {
    if (!hasCode(error, 'EXDEV', 'ENOSPC')) throw error;
  }
  const beside = join(dirname(path), name);
  fs.renameSync(path, beside);
  try {
    fs.symlinkSync(beside, layout.trash(`${name}.elsewhere`));
    return `${name}.elsewhere`;
  } catch {
    return beside;
  }
}

function deleteInBackground(layout: Layout, items: string[]): void {
  if (items.length === 0) return;
  startInBackground({
    program: '/bin/sh',
    args: ['-c', DELETE, 'coppice-trash', layout.trash(), ...items],
    env: SYSTEM_TOOLS,
  });
}
