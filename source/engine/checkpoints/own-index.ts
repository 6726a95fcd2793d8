import fs from 'node:fs';
import { join } from 'node:path';
import type { Git } from '../../git/git.ts';
import {
  editIndex,
  MODE,
  readUnusualEntries,
  refreshIndex,
  withScratchIndex,
  writeTree,
} from '../../git/index-file.ts';
import { diffTrees, type TreeChange } from '../../git/objects.ts';
import { allEnded } from '../../system/all-ended.ts';
import { lstat } from '../../system/files.ts';
import type { RawPath } from '../../system/raw-path.ts';
import { type IndexFacts, ownIndexIn, stampOf } from './cache.ts';
import { extrasOf, setFlag, writeExtras } from './index-extras.ts';
import type { Site } from './site.ts';
import { type Survey, surveyFiles } from './survey.ts';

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

type Inputs = {
  scratch: string;
  cacheFolder: string;
  provisioned: ReadonlySet<RawPath>;
  also: readonly RawPath[];
};

/** Also surveys the files, which need not wait for the index's tree. */
export async function openOwnIndex(
  site: Site,
  last: IndexFacts | undefined,
  inputs: Inputs,
): Promise<{ index: OwnIndex; survey: Survey }> {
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
    const facts = { ...last, isSettled: last.isSettled || isDue };
    const index = { git, file, facts, isNew: isDue, restaged: [] };
    return { index, survey: await surveyFiles(site.root, index, inputs.also) };
  }
  const git = withScratchIndex(site.git, folder, real);
  const entries = await readUnusualEntries(git, inputs.provisioned);
  const extras = extrasOf(entries);
  const unfinished = [...extras.conflicted, ...extras.intentToAdd];
  await editIndex(git, { remove: unfinished });
  await setFlag(git, '--no-assume-unchanged', extras.assumeUnchanged);
  const listed = {
    unfinished,
    submodules: entries.filter(({ mode }) => mode === MODE.submodule).map(({ path }) => path),
    trackedProvisioned: entries.map(({ path }) => path).filter((path) => inputs.provisioned.has(path)),
  };
  const writing = writeTree(git);
  const [tree, restaged, blob, survey] = await allEnded([
    writing,
    writing.then((tree) => (last ? diffTrees(git, last.tree, tree) : [])),
    writeExtras(git, extras),
    surveyFiles(site.root, { git, facts: listed }, inputs.also),
  ]);
  const facts = { stamp, tree, extras: blob, ...listed };
  return { index: { git, file, facts, isNew: true, restaged }, survey };
}
