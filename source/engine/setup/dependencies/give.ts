import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { ignoredFolders } from '../../../git/ignored-folders.ts';
import type { Entry } from '../../../model/entry.ts';
import { messageOf } from '../../../model/errors.ts';
import { someOf } from '../../../model/text.ts';
import { readCheckoutNotes, writeCheckoutNotes } from '../../../store/checkout-notes.ts';
import { partsOfCopy, type SpareCopy } from '../../../store/dependencies.ts';
import { discard } from '../../../store/trash.ts';
import { exists, makePrivateFolder } from '../../../system/files.ts';
import { moveTree } from '../../../system/trees.ts';
import { gitIn, nextFileTime } from '../../core/checkout.ts';
import type { Context } from '../../core/context.ts';
import { copyFromSource, readdress } from './copy.ts';
import { isOwnFolder, isVirtualenv, keyOf, mayBeAbsent, type Plan } from './plan.ts';
import { copyableAmong } from './source.ts';
import { takeSpareCopy } from './spare-copy.ts';

/** `isReused`: all that the repository lists is there, so nothing needs installing. */
export type Given = { folders: string[]; isReused: boolean };

/** `spare` is the copy that waits with the spare checkout, if it may be taken. */
export type Supply = { plan: Plan; spare?: Promise<SpareCopy | undefined> };

export const NOTHING: Given = { folders: [], isReused: false };

/** Gives a checkout its own copy of the source's dependency folders. Each appears whole or not at all. */
export async function giveDependencies(
  context: Context,
  entry: Entry,
  supply: Supply | undefined,
): Promise<Given> {
  // A stranger's code gets nothing that the source checkout keeps out of git.
  if (!supply || entry.untrusted) return NOTHING;
  const draft = context.layout.scratch(`${process.pid}-${randomUUID()}`);
  try {
    const given = await give(context, entry, supply, draft);
    if (typeof given !== 'string') return given;
    context.notify('info', `Dependencies were not reused: ${given}.`);
  } catch (error) {
    context.signal?.throwIfAborted();
    context.notify('warning', `Dependencies were not reused: ${messageOf(error)}`);
  } finally {
    discard(context.layout, draft);
  }
  return NOTHING;
}

/** Returns why not, if nothing is given. */
async function give(context: Context, entry: Entry, { plan, spare }: Supply, draft: string) {
  const { sourceRoot, path, repoFingerprint } = entry;
  const key = keyOf(path, plan);
  if (key !== keyOf(sourceRoot, plan)) return "its key files differ from the source checkout's";
  const git = gitIn(context, entry).withoutHooks();
  const freeAmong = (folders: string[]) =>
    ignoredFolders(
      git,
      folders.filter((folder) => isOwnFolder(path, dirname(folder)) && !exists(join(path, folder))),
    );
  const [listed, waiting] = await Promise.all([freeAmong(copyableAmong(sourceRoot, plan.folders)), spare]);
  if (listed.length === 0) return whyMissing(entry, plan.folders[0] ?? '');

  makePrivateFolder(draft);
  const isTaken = waiting && takeSpareCopy(context, repoFingerprint, waiting, draft);
  const copy = isTaken ? waiting : await copyFromSource(context, plan, repoFingerprint, draft);
  if ('flaw' in copy)
    return `in the source checkout, ${copy.flaw}. Install there, and the next worktree gets a copy`;
  if (copy.key !== key) return "the source checkout's key files have just changed";

  const { files } = partsOfCopy(draft);
  const folders = [
    ...listed,
    ...(await freeAmong(copy.folders.filter((folder) => !plan.folders.includes(folder)))),
  ];
  readdress(files, copy, sourceRoot, path);
  const notes = readCheckoutNotes(context.layout, entry.id);
  const dependencies = { folders, at: await nextFileTime(draft) };
  writeCheckoutNotes(context.layout, entry.id, { ...notes, dependencies });
  for (const folder of folders) await moveTree(join(files, folder), join(path, folder));
  const missing = [...new Set([...plan.folders, ...copy.folders])].filter(
    (folder) => !folders.includes(folder) && !mayBeAbsent(plan, folder, folders),
  );
  // What is left is a few empty folders, and not worth a process.
  if (folders.length === copy.folders.length) fs.rmSync(draft, { recursive: true });
  const but = missing[0] === undefined ? '' : `, but not all is there: ${whyMissing(entry, missing[0])}`;
  context.notify('info', `Copied ${someOf(folders, 3)} from the source checkout${but}.`);
  return { folders, isReused: missing.length === 0 };
}

function whyMissing({ sourceRoot, path }: Entry, folder: string): string {
  if (isVirtualenv(sourceRoot, folder))
    return `${folder} is a virtualenv, which the setup script must build afresh`;
  if (exists(join(sourceRoot, folder)) && !isOwnFolder(sourceRoot, folder))
    return `${folder} in the source checkout is a link or a file, or lies behind a link`;
  if (copyableAmong(sourceRoot, [folder]).length === 0) return `the source checkout has nothing in ${folder}`;
  if (exists(join(path, folder))) return `the worktree has its own ${folder}`;
  if (!isOwnFolder(path, dirname(folder))) return `the worktree has no folder ${dirname(folder)}`;
  return `git does not ignore ${folder}, so it would count as work`;
}
