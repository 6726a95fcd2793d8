import fs from 'node:fs';
import { isAbsolute, join, normalize, relative, resolve } from 'node:path';
import { type CopyFacts, partsOfCopy } from '../../../store/dependencies.ts';
import { cloneItems } from '../../../system/clone-folder.ts';
import { isWithin, realPath } from '../../../system/files.ts';
import { fromRaw, nameOf, onDisk, parentOf, type RawPath, toRaw } from '../../../system/raw-path.ts';
import { walk } from '../../../system/trees.ts';
import type { Context } from '../../core/context.ts';
import { itemsOf, keyOf, type Plan } from './plan.ts';
import { inspectSource, isUnchanged } from './source.ts';

const MAX_LAUNCHER_BYTES = 256 * 1024;

/** Copies the source's folders under `draft`, fit for any checkout. Returns why not, if they cannot be relied on. */
export async function copyFromSource(
  context: Context,
  plan: Plan,
  fingerprint: string,
  draft: string,
): Promise<CopyFacts | { flaw: string }> {
  const { sourceRoot } = plan;
  const found = await inspectSource(context, plan, fingerprint);
  if (!found.folders) return found;
  const { folders, listed, sighting } = found;
  const { files } = partsOfCopy(draft);
  const naming: RawPath[] = [];
  context.notify('progress', `Copying ${folders[0]}`);
  for (const folder of folders) {
    const [from, to] = [join(sourceRoot, folder), join(files, folder)];
    await cloneItems(from, itemsOf(sourceRoot, folder), to, context.signal);
    fs.chmodSync(to, fs.statSync(from).mode | 0o700);
    await walk(
      files,
      (path, item) => {
        if (item.isSymbolicLink()) repoint(sourceRoot, files, path);
        else if (item.isFile() && namesSource(sourceRoot, files, path)) naming.push(path);
        return true;
      },
      toRaw(folder),
    );
  }
  if (
    keyOf(sourceRoot, plan) !== sighting.key ||
    !(await isUnchanged(context, sourceRoot, folders, sighting))
  )
    return { flaw: `${folders[0]} changed while it was being copied` };
  return { ...sighting, folders, listed, naming };
}

/** A link into the source becomes relative, and so leads to the same place in any checkout. Any other keeps its end. */
function repoint(sourceRoot: string, files: string, link: RawPath): void {
  const written = fs.readlinkSync(onDisk(files, link), 'latin1');
  if (!isAbsolute(written) && !/^\.\.(\/|$)/.test(normalize(join(parentOf(link), written)))) return;
  const root = toRaw(sourceRoot);
  const folder = join(root, parentOf(link));
  const end = resolve(folder, written);
  const inside = isWithin(root, end) ? end : [realOf(end)].find((real) => isWithin(root, real));
  const target = inside === undefined ? end : relative(folder, inside) || '.';
  if (target === written) return;
  fs.unlinkSync(onDisk(files, link));
  fs.symlinkSync(Buffer.from(target, 'latin1'), onDisk(files, link));
}

/** The source may have been reached through a link, as /tmp is on macOS. */
function realOf(path: RawPath): RawPath {
  try {
    return toRaw(realPath(fromRaw(path)));
  } catch {
    return path;
  }
}

/** pnpm's launchers, and its note of a workspace's state, spell out where they were installed. */
function namesSource(sourceRoot: string, files: string, path: RawPath): boolean {
  if (!parentOf(path).endsWith('/.bin') && !nameOf(path).startsWith('.pnpm-workspace-state')) return false;
  if (fs.statSync(onDisk(files, path)).size > MAX_LAUNCHER_BYTES) return false;
  const bytes = fs.readFileSync(onDisk(files, path));
  return !bytes.includes(0) && bytes.includes(sourceRoot);
}

/** Makes a copy's launchers name the checkout that it is about to move into. */
export function readdress(files: string, { naming }: CopyFacts, from: string, to: string): void {
  for (const path of naming) {
    const [first, ...rest] = fs.readFileSync(onDisk(files, path), 'latin1').split(toRaw(from));
    const parts = rest.map((after) => toRaw(/^[/"':\s]|^$/.test(after) ? to : from) + after);
    fs.writeFileSync(onDisk(files, path), first + parts.join(''), 'latin1');
  }
}
