import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  partsOfCopy,
  readCopyFacts,
  type SpareCopy,
  spareCopy,
  writeCopyFacts,
} from '../../../store/dependencies.ts';
import { discard } from '../../../store/trash.ts';
import { SLACK_MS } from '../../../system/changed-since.ts';
import { lstat, makePrivateFolder } from '../../../system/files.ts';
import { pace } from '../../../system/pace.ts';
import { onDisk, type RawPath, toRaw } from '../../../system/raw-path.ts';
import { walk } from '../../../system/trees.ts';
import { nextFileTime } from '../../core/checkout.ts';
import type { Context } from '../../core/context.ts';
import { copyFromSource } from './copy.ts';
import { keyOf, type Plan } from './plan.ts';
import { copyableAmong, isUnchanged, listingOf } from './source.ts';

/** The facts of the copy that waits with the spare, if it is still just what copying now would give. Never fails. */
export async function fitSpareCopy(context: Context, plan: Plan, fingerprint: string) {
  const folder = spareCopy(context.layout, fingerprint);
  const facts = readCopyFacts(folder);
  if (!facts) return undefined;
  try {
    const { sourceRoot } = plan;
    const isAsPlanned =
      facts.key === keyOf(sourceRoot, plan) &&
      facts.listed.join('\0') === copyableAmong(sourceRoot, plan.folders).join('\0');
    if (!isAsPlanned) return undefined;
    const unchanged = await Promise.all([
      isUnchanged(context, sourceRoot, facts.folders, facts),
      isWhole(partsOfCopy(folder).files, facts),
    ]);
    return unchanged.includes(false) ? undefined : facts;
  } catch {
    return undefined;
  }
}

/** Nobody edits a file in our own copy, but a disk cleaner may well delete some, which shows in their folders' times. */
async function isWhole(root: string, { folders, listing, subfolders, copiedAt }: SpareCopy) {
  if (!subfolders || listingOf(root, folders) !== listing) return false;
  for (const path of subfolders) {
    await pace();
    if ((lstat(onDisk(root, path))?.ctimeMs ?? copiedAt) >= copiedAt) return false;
  }
  return true;
}

async function subfoldersOf(root: string, folders: readonly string[]): Promise<RawPath[]> {
  const found: RawPath[] = [];
  for (const folder of folders)
    await walk(root, (path, item) => void (item.isDirectory() && found.push(path)), toRaw(folder));
  return found;
}

/** Moves it to `draft`. Of several creates at once, one wins the rename. */
export function takeSpareCopy(
  { layout }: Context,
  fingerprint: string,
  seen: SpareCopy,
  draft: string,
): boolean {
  try {
    fs.renameSync(spareCopy(layout, fingerprint), draft);
  } catch {
    return false;
  }
  if (readCopyFacts(draft)?.copiedAt === seen.copiedAt) return true;
  discard(layout, draft);
  return false;
}

/** The caller holds the spare's lock. */
export async function fillSpareCopy(context: Context, plan: Plan | undefined, fingerprint: string) {
  const { layout } = context;
  if (plan && (await fitSpareCopy(context, plan, fingerprint))) return;
  const [ready, draft] = [
    spareCopy(layout, fingerprint),
    join(layout.spares(fingerprint), 'dependencies-draft'),
  ];
  discard(layout, ready, draft);
  if (!plan || copyableAmong(plan.sourceRoot, plan.folders).length === 0) return;
  makePrivateFolder(draft);
  try {
    const copy = await copyFromSource(context, plan, fingerprint, draft);
    if ('flaw' in copy)
      return context.notify(
        'warning',
        `The spare has no dependencies: in the source checkout, ${copy.flaw}.`,
      );
    const subfolders = await subfoldersOf(partsOfCopy(draft).files, copy.folders);
    await sleep(SLACK_MS, undefined, { signal: context.signal });
    writeCopyFacts(draft, { ...copy, subfolders, copiedAt: await nextFileTime(draft) });
    fs.renameSync(draft, ready);
  } finally {
    discard(layout, draft);
  }
}
