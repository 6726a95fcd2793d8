import fs from 'node:fs';
import { join } from 'node:path';
import type { Git } from '../../git/git.ts';
import {
  editIndex,
  MODE,
  readIndex,
  refreshIndex,
  withScratchIndex,
  writeTree,
} from '../../git/index-file.ts';
import { diffTrees, type TreeChange } from '../../git/objects.ts';
import { lstat } from '../../system/files.ts';
import type { RawPath } from '../../system/raw-path.ts';
import { type IndexFacts, ownIndexIn, stampOf } from './cache.ts';
import { extrasOf, setFlag, writeExtras } from './index-extras.ts';
import type { Site } from './site.ts';

/** Our copy of a checkout's index, without the flags and conflicts that would hide a file's changes. */
export type OwnIndex = {
  git: Git;
  file: string;
  facts: IndexFacts;
  /** It differs from the one in the cache. */
  isNew: boolean;
  /** What was staged or committed since the last checkpoint. */
  restaged: TreeChange[];
};

type Inputs = { scratch: string; cacheFolder: string; provisioned: ReadonlySet<RawPath> };

export async function openOwnIndex(
  site: Site,
  last: IndexFacts | undefined,
  inputs: Inputs,
): Promise<OwnIndex> {
  const real = join(site.gitDir, 'index');
  const stamp = stampOf(lstat(real));
  const folder = fs.mkdtempSync(join(inputs.scratch, 'own-'));
  const file = ownIndexIn(folder);
  if (last?.stamp === stamp) {
    const cached = ownIndexIn(inputs.cacheFolder);
    const git = withScratchIndex(site.git, folder, cached);
    // Git reads every file that is of the same second as its index, until that is written again.
    const isDue = !last.isSettled && Date.now() > (lstat(real)?.mtimeMs ?? 0) + 1000;
    if (isDue) await refreshIndex(git);
    return { git, file, facts: { ...last, isSettled: last.isSettled || isDue }, isNew: isDue, restaged: [] };
  }
  const git = withScratchIndex(site.git, folder, real);
  const entries = await readIndex(git);
  const extras = extrasOf(entries);
  const unfinished = [...extras.conflicted, ...extras.intentToAdd];
  await editIndex(git, { remove: unfinished });
  await setFlag(git, '--no-assume-unchanged', extras.assumeUnchanged);
  const [tree, blob] = await Promise.all([writeTree(git), writeExtras(git, extras)]);
  const facts = {
    stamp,
    tree,
    extras: blob,
    unfinished,
    submodules: entries.filter(({ mode }) => mode === MODE.submodule).map(({ path }) => path),
    trackedProvisioned: entries.map(({ path }) => path).filter((path) => inputs.provisioned.has(path)),
  };
  return { git, file, facts, isNew: true, restaged: last ? await diffTrees(git, last.tree, tree) : [] };
}
