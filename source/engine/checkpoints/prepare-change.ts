import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { readConfig } from '../../git/config.ts';
import type { Git } from '../../git/git.ts';
import {
  checkOutFiles,
  dateIndexAs,
  editIndex,
  MODE,
  readIndex,
  readTree,
  type TreeItem,
  withScratchIndex,
} from '../../git/index-file.ts';
import { attributeFilesIn, diffTrees, writeBlobsTo } from '../../git/objects.ts';
import type { ChangeSide } from '../../store/journal.ts';
import { allEnded } from '../../system/all-ended.ts';
import { exists, lstat } from '../../system/files.ts';
import { onDisk, parentOf, type RawPath } from '../../system/raw-path.ts';
import { filtersRunInCheckout, newFilesIn, planExchange } from '../checkout/exchange-files.ts';
import { usualMode } from '../snapshots/modes.ts';
import type { FileChange } from './differences.ts';
import { addUnfinished, type IndexExtras, readExtras, setFlag } from './index-extras.ts';
import type { Site } from './site.ts';
import { type CheckoutState, hasSameIndex } from './state.ts';

// All that needs room on the disk is written here, beside the checkout. What follows is renaming.

export const newIndexOf = ({ gitStaging }: ChangeSide) => join(gitStaging, 'index');
export const oldIndexOf = ({ gitStaging }: ChangeSide) => join(gitStaging, 'old-index');
export const indexDigestOf = ({ gitStaging }: ChangeSide) => join(gitStaging, 'index-digest');
export const filesExchange = ({ root, staging }: ChangeSide) => ({ root, staging });
export const operationExchange = ({ gitDir, gitStaging }: ChangeSide) => ({
  root: gitDir,
  staging: join(gitStaging, 'operation'),
});

export type Planned = {
  site: Site;
  side: ChangeSide;
  from: CheckoutState;
  to: CheckoutState;
  files: FileChange[];
};

export async function prepareChange(planned: Planned) {
  const { site, side, from, to } = planned;
  const [old, wanted] = await Promise.all([
    readExtras(site.git, from.indexExtras),
    readExtras(site.git, to.indexExtras),
  ]);
  // What a sparse checkout leaves out stays out.
  const absent = new Set(old.skipWorktree.filter((path) => !exists(onDisk(site.root, path))));
  const isSkipped = new Set(wanted.skipWorktree);
  const files = planned.files.filter(
    ({ path, change }) => !absent.has(path) && !(change === 'A' && isSkipped.has(path)),
  );
  const operation = operationChanges(from.operation, to.operation);
  await allEnded([
    writeNewFiles(planned, files),
    hasSameIndex(from, to) || writeNewIndex(planned, { old, wanted, absent }),
    writeRaw(site.git, newFilesIn(operationExchange(side).staging), to.operation),
  ]);
  return {
    files: await planExchange(filesExchange(side), { changes: files }),
    operation: await planExchange(operationExchange(side), { changes: operation }),
  };
}

type Extras = { old: IndexExtras; wanted: IndexExtras; absent: ReadonlySet<RawPath> };

async function writeNewIndex({ site, side, from, to, files }: Planned, extras: Extras): Promise<void> {
  const index = join(site.gitDir, 'index');
  const original = lstat(index);
  const empty = fs.mkdtempSync(join(side.gitStaging, 'empty-'));
  const git = withScratchIndex(site.git.at(site.gitDir, empty), side.gitStaging, index);
  if (from.indexExtras || to.indexExtras) {
    await replaceEntries(git, empty, to.index, extras);
  } else {
    const areFiles = from.index === from.files && to.index === to.files;
    const changes = areFiles ? files : await diffTrees(git, from.index, to.index);
    await editIndex(git, {
      remove: changes.filter(({ change }) => change === 'D'),
      set: changes.filter(({ change }) => change !== 'D'),
    });
  }
  // Away from the checkout, git could not look at the files whose times do not show an edit.
  if (original) dateIndexAs(newIndexOf(side), original);
  fs.writeFileSync(indexDigestOf(side), await digestOfIndex(git));
}

async function replaceEntries(git: Git, emptyFolder: string, tree: string, { old, wanted, absent }: Extras) {
  await setFlag(git, '--no-assume-unchanged', old.assumeUnchanged);
  await setFlag(git, '--no-skip-worktree', old.skipWorktree);
  // An intent to add an empty file looks to `read-tree` like the file.
  await setFlag(
    git,
    '--force-remove',
    old.intentToAdd.map(({ path }) => path),
  );
  await readTree(git, tree);
  await addUnfinished(git, emptyFolder, wanted);
  if (wanted.assumeUnchanged.length + wanted.skipWorktree.length + absent.size === 0) return;
  const paths = (await readIndex(git)).filter(({ stage }) => stage === 0).map(({ path }) => path);
  const [isAssumed, isSkipped] = [new Set(wanted.assumeUnchanged), new Set(wanted.skipWorktree)];
  await setFlag(
    git,
    '--assume-unchanged',
    paths.filter((path) => isAssumed.has(path)),
  );
  await setFlag(
    git,
    '--skip-worktree',
    paths.filter((path) => isSkipped.has(path) || absent.has(path)),
  );
}

/** Of its entries, which unlike its bytes stay the same when `git status` refreshes it. */
export async function digestOfIndex(git: Git): Promise<string> {
  return createHash('sha256')
    .update(await git.bytes(['ls-files', '-z', '--stage']))
    .digest('hex');
}

/** Git checks the files out into an empty folder, with the attributes that will hold. */
async function writeNewFiles(
  { site, side, from, to }: Planned,
  changes: readonly FileChange[],
): Promise<void> {
  const folder = newFilesIn(side.staging);
  const coming = changes.filter(({ change, mode }) => change !== 'D' && mode !== MODE.submodule);
  const plain = coming.filter(({ exact }) => !exact);
  const exact = coming.flatMap(({ exact }) => exact ?? []);
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(join(side.staging, '.gitignore'), '*\n');
  if (plain.length > 0) {
    const git = withScratchIndex(site.git.at(site.gitDir, folder), side.staging);
    const config = from.seen?.config ?? (await readConfig(site.git));
    // An index of the whole tree would be slow to write.
    await editIndex(git, { set: [...(await attributeFilesIn(git, to.files)), ...plain] });
    await checkOutFiles(
      git.withConfig(filtersRunInCheckout(config)).withEnv({ COPPICE_CHECKOUT: site.root }),
      plain.map(({ path }) => path),
    );
  }
  await writeRaw(
    site.git,
    folder,
    exact.map((file) => ({ ...file, id: file.raw })),
  );
  for (const { path, permissions } of exact)
    if (permissions !== undefined) fs.chmodSync(onDisk(folder, path), permissions);
}

function writeRaw(git: Git, folder: string, items: readonly TreeItem[]): Promise<void> {
  for (const parent of new Set(['', ...items.map(({ path }) => parentOf(path))]))
    fs.mkdirSync(onDisk(folder, parent), { recursive: true });
  return writeBlobsTo(
    git,
    items.map(({ id, path, mode }) => ({ id, to: onDisk(folder, path), mode: usualMode(mode, 0) })),
  );
}

function operationChanges(from: readonly TreeItem[], to: readonly TreeItem[]): FileChange[] {
  const [old, wanted] = [from, to].map(
    (items) => new Map<RawPath, TreeItem>(items.map((it) => [it.path, it])),
  );
  const none = { mode: '000000', id: '' };
  return [...new Set([...from, ...to].map(({ path }) => path))].flatMap((path) => {
    const [was, is] = [old?.get(path), wanted?.get(path)];
    if (was?.id === is?.id) return [];
    return { ...(is ?? none), path, before: was ?? none, change: was ? (is ? 'M' : 'D') : 'A' };
  });
}
