import fs from 'node:fs';
import { join } from 'node:path';
import type { GitConfig } from '../../git/config.ts';
import { MODE } from '../../git/index-file.ts';
import type { TreeChange } from '../../git/objects.ts';
import { hasCode } from '../../model/errors.ts';
import { readVersioned, toVersioned } from '../../store/versioned.ts';
import { exists, lstat, replaceFile } from '../../system/files.ts';
import { pace } from '../../system/pace.ts';
import { foldersOf, onDisk, parentOf, type RawPath } from '../../system/raw-path.ts';
import {
  carry,
  digestOf,
  dropEmptyFolders,
  fileAt,
  keepAlso,
  makeFolders,
  putInPlace,
  stampOf,
} from './whole-files.ts';

// Git writes a checkout's files in place, so a full disk or a kill leaves one cut short. Here each new file is
// written whole under `<staging>/new` and renamed into the checkout, and each old one waits under `<staging>/old`.
// Going back is renaming too, which needs no room.

export type Exchange = { root: string; staging: string };

/** One path of the checkout. It gets the file with this `digest`, or a submodule's empty folder, or nothing. */
export type Step = { path: RawPath; isNew: boolean; digest?: string; submodule?: 'comes' | 'goes' };

type Plan = { steps: Step[]; newFolders: RawPath[] };

export const newFilesIn = (staging: string) => join(staging, 'new');
export const planIn = (staging: string) => join(staging, 'plan.json');
const oldFileIn = (staging: string, position: number) => join(staging, 'old', String(position));

/** A folder on the checkout's own disk, out of sight if that can be. */
export function stagingFor(root: string, gitDir: string, id: string): string {
  const isSameDisk = fs.statSync(root).dev === fs.statSync(gitDir).dev;
  return isSameDisk ? join(gitDir, `coppice-move-${id}`) : join(root, `.coppice-move-${id}`);
}

/** A filter's program or key may be a file of the checkout. */
export function filtersRunInCheckout({ entries }: GitConfig): Record<string, string> {
  const enter = 'cd "$COPPICE_CHECKOUT" && export GIT_WORK_TREE="$COPPICE_CHECKOUT" || exit;';
  const commands = entries.filter(([key]) => /^filter\..+\.(smudge|process)$/.test(key));
  return Object.fromEntries(commands.map(([key, command]) => [key, command && `${enter} ${command}`]));
}

/** Writes down what is to be done with the new files. What goes comes first, as it may make room for the rest. */
export async function planExchange(
  { root, staging }: Exchange,
  { changes }: { changes: readonly TreeChange[] },
): Promise<Step[]> {
  const steps: Step[] = [];
  for (const { path, mode, before, change } of changes) {
    await pace();
    const [was, is] = [before.mode === MODE.submodule, mode === MODE.submodule];
    // Where case is ignored, the old name of a renamed file would find the new one.
    const digest = change === 'D' ? undefined : await digestOf(newFilesIn(staging), path);
    const isNew = change === 'A' || was;
    if (!was || !is) steps.push({ path, isNew, digest, submodule: is ? 'comes' : was ? 'goes' : undefined });
  }
  steps.sort((one, other) => Number(bringsSomething(one)) - Number(bringsSomething(other)));
  fs.mkdirSync(join(staging, 'old'));
  const folders = foldersOf(steps.filter(bringsSomething).map(({ path }) => path));
  const newFolders = [...folders].filter((folder) => !lstat(onDisk(root, folder))?.isDirectory());
  replaceFile(planIn(staging), toVersioned({ steps, newFolders } satisfies Plan));
  return steps;
}

const bringsSomething = ({ digest, submodule }: Step) => digest !== undefined || submodule === 'comes';

/** How the files are now. One that is otherwise when its turn comes has been written meanwhile. */
export function stampFiles(root: string, steps: readonly Step[]): (string | undefined)[] {
  return steps.map(({ path }) => stampOf(fileAt(root, path)));
}

export async function exchangeFiles(
  { root, staging }: Exchange,
  steps: readonly Step[],
  stamps: readonly (string | undefined)[],
  writtenMeanwhile: (path: RawPath) => Error,
): Promise<void> {
  const needed = foldersOf(steps.filter(bringsSomething).map(({ path }) => path));
  const kept: { path: RawPath; file: string; stamp: string | undefined }[] = [];
  for (const [position, step] of steps.entries()) {
    await pace();
    const { path, isNew, digest, submodule } = step;
    const [file, old] = [onDisk(root, path), oldFileIn(staging, position)];
    const stamp = stampOf(fileAt(root, path));
    // An added file that a sparse checkout leaves out takes nobody's place.
    if (isNew && !digest && !submodule) continue;
    if (stamp !== (isNew ? undefined : stamps[position])) throw writtenMeanwhile(path);
    if (stamp) {
      await (digest ? keepAlso(file, old) : carry(file, old));
      kept.push({ path, file: old, stamp: stampOf(lstat(old)) });
    }
    if (digest) await putInPlace(onDisk(newFilesIn(staging), path), root, path);
    else if (submodule === 'comes') makeFolders(root, path);
    else if (stamp || submodule) dropEmptyFolders(root, submodule ? path : parentOf(path), needed);
  }
  // A program that had a file open has written into the old one.
  const late = kept.find(({ file, stamp }) => stampOf(lstat(file)) !== stamp);
  if (late) throw writtenMeanwhile(late.path);
}

/**
 * Takes back as much of an exchange as was done, except at the paths in `committed`. It may be repeated.
 * Returns the files that someone has written since they were exchanged, which stay as they are.
 */
export async function exchangeBack({ root, staging }: Exchange, committed: ReadonlySet<RawPath>) {
  const { steps = [], newFolders = [] } = readVersioned<Plan>(planIn(staging)) ?? {};
  const needed = foldersOf(steps.filter((_, at) => exists(oldFileIn(staging, at))).map(({ path }) => path));
  const rewritten: RawPath[] = [];
  for (const [position, { path, isNew, digest, submodule }] of [...steps.entries()].reverse()) {
    await pace();
    const [staged, old] = [onDisk(newFilesIn(staging), path), oldFileIn(staging, position)];
    const wasDone = digest ? !exists(staged) && (isNew || exists(old)) : exists(old) || submodule;
    if (!wasDone || committed.has(path)) continue;
    const now = await digestOf(root, path);
    if (now !== digest) {
      if (now) rewritten.push(path);
      continue;
    }
    if (exists(old)) {
      await putInPlace(old, root, path).catch((error) => {
        if (!hasCode(error, 'EEXIST', 'ENOTEMPTY')) throw error;
        rewritten.push(path);
      });
    } else if (digest) {
      await carry(onDisk(root, path), staged);
      dropEmptyFolders(root, parentOf(path), needed);
    } else if (submodule === 'comes') dropEmptyFolders(root, path, needed);
    if (submodule === 'goes' && !fileAt(root, path)) makeFolders(root, path);
  }
  for (const folder of newFolders.sort().reverse())
    dropEmptyFolders(root, folder, new Set([parentOf(folder)]));
  return rewritten;
}
