import fs, { type Stats } from 'node:fs';
import { join } from 'node:path';
import type { GitConfig } from '../../git/config.ts';
import { requiringFilters } from '../../git/conversion.ts';
import {
  editIndex,
  MODE,
  readIndex,
  refreshIndex,
  stageFiles,
  type TreeItem,
  withScratchIndex,
} from '../../git/index-file.ts';
import { rawBlobId, writeRawObjects } from '../../git/objects.ts';
import { pace } from '../../system/pace.ts';
import { onDisk, type RawPath } from '../../system/raw-path.ts';
import { fileAt } from '../checkout/whole-files.ts';
import type { Context } from '../core/context.ts';
import { usualMode } from '../snapshots/modes.ts';
import { acceptFiles } from './accept.ts';
import { type FilesTree, type KnownFile, mayChangeUnseen, stampOf } from './cache.ts';
import { writeFilesTree } from './files-tree.ts';
import type { OwnIndex } from './own-index.ts';
import type { Site } from './site.ts';
import { type Survey, surveyFiles } from './survey.ts';

export type Reading = {
  site: Site;
  index: OwnIndex;
  scratch: string;
  config: GitConfig;
  secret: ReadonlySet<RawPath>;
  known: ReadonlyMap<RawPath, KnownFile>;
  lastFiles: FilesTree | undefined;
  also: readonly RawPath[];
  at: number;
};

type Found = { item: TreeItem; stats: Stats };

/** Writes the tree of what is on disk: the index's, with the changed files. It reads those not read before. */
export async function readFiles(context: Context, reading: Reading, first: Survey) {
  const { site, index, scratch, known, lastFiles, secret } = reading;
  const { survey, accepted, refused, converted, staged } = await chooseFiles(context, reading, first);
  const isKnown = (path: RawPath, stats: Stats) => known.get(path)?.stamp === stampOf(stats);
  const changed = [...survey.changed].filter(([path]) => accepted.has(path));
  const unread = changed.filter(([path, { stats }]) => !isKnown(path, stats));
  const remembered = changed.flatMap(([path, { stats }]) => (isKnown(path, stats) && known.get(path)) || []);
  const stagedSecrets = index.facts.trackedProvisioned.filter((path) => secret.has(path));
  const items = await storeFiles(context, reading, [
    ...unread.map(([path, { entry }]) => ({ path, entry })),
    ...survey.movedSubmodules.map((entry) => ({ path: entry.path, entry })),
  ]);
  const vanished = unread.flatMap(([path]) => (items.has(path) ? [] : path));
  const set = [...remembered, ...items.values()].map(({ path, mode, id }) => ({ path, mode, id }));
  const removed = [...survey.gone.map(({ path }) => path), ...vanished, ...stagedSecrets];
  const files = await writeFilesTree(site, scratch, { indexTree: index.facts.tree, set, removed }, lastFiles);
  const read = unread.flatMap(([path, { stats }]) => {
    const item = items.get(path);
    return item ? { item, stats } : [];
  });
  const unchanged = staged.filter(({ item }) => accepted.has(item.path));
  const stillKnown = ({ item, stats }: Found) =>
    isKnown(item.path, stats) && known.get(item.path)?.id === item.id ? known.get(item.path) : undefined;
  const learnt = await learn(
    context,
    reading,
    [...read, ...unchanged.filter((it) => !stillKnown(it))],
    converted,
  );
  return {
    files,
    known: [...remembered, ...unchanged.flatMap((found) => stillKnown(found) ?? []), ...learnt],
    leftOut: [...survey.leftOut, ...refused.filter(({ path }) => survey.changed.has(path))],
  };
}

async function chooseFiles(context: Context, reading: Reading, first: Survey) {
  const { site, index, known, config, secret, also } = reading;
  const choose = async (survey: Survey) => {
    const staged = stagedFiles(reading, survey);
    const changed = new Map([...survey.changed].map(([path, { stats }]) => [path, stats]));
    const unchanged = new Map(staged.map(({ item, stats }) => [item.path, stats]));
    const rules = { config, secret, limits: context.config.snapshot };
    // The two have a limit each, so that what git has already takes no room from what it lacks.
    const accept = (files: Map<RawPath, Stats>) => {
      const unread = [...files].filter(([path, stats]) => known.get(path)?.stamp !== stampOf(stats));
      return acceptFiles(
        index.git,
        files,
        unread.map(([path]) => path),
        rules,
      );
    };
    const [one, other] = await Promise.all([accept(changed), accept(unchanged)]);
    const accepted = new Set([...one.accepted, ...other.accepted]);
    const converted = new Set([...one.converted, ...other.converted]);
    return { survey, staged, accepted, converted, refused: one.refused };
  };
  const chosen = await choose(first);
  // A file that was only touched, and whose size is the same, is not one to call left out.
  if (!chosen.refused.some(({ path }) => first.changed.get(path)?.entry)) return chosen;
  await refreshIndex(index.git);
  index.isNew = true;
  return choose(await surveyFiles(site.root, index, also));
}

/** Files that git calls unchanged, but whose bytes or permissions a checkout might not give back. */
function stagedFiles({ site, index, known }: Reading, { changed }: Survey): Found[] {
  const odd = [...known.values()].filter(({ raw }) => raw);
  const items = new Map<RawPath, TreeItem>([...odd, ...index.restaged].map((item) => [item.path, item]));
  return [...items.values()].flatMap((item) => {
    const isFile = item.mode === MODE.file || item.mode === MODE.executable;
    const stats = isFile && !changed.has(item.path) ? fileAt(site.root, item.path) : undefined;
    return stats?.isFile() ? { item, stats } : [];
  });
}

/** Stores files as `git add` would, in an index that holds only them: a whole one is slow to read and write. */
async function storeFiles(
  { signal }: Context,
  { site, scratch, config }: Reading,
  files: { path: RawPath; entry?: TreeItem }[],
): Promise<Map<RawPath, TreeItem>> {
  if (files.length === 0) return new Map();
  const git = withScratchIndex(site.git, fs.mkdtempSync(join(scratch, 'files-')));
  // How git converts line endings depends on the version that it has.
  await editIndex(git, { set: files.flatMap(({ entry }) => entry ?? []) });
  await stageFiles(
    requiringFilters(git, config),
    files.map(({ path }) => path),
    signal,
  );
  return new Map((await readIndex(git)).map((item) => [item.path, item]));
}

/** Compares each file with its blob, and stores its very bytes too if a checkout would give others. */
async function learn(
  context: Context,
  { site, at }: Reading,
  found: Found[],
  converted: ReadonlySet<RawPath>,
) {
  const learnt: KnownFile[] = [];
  const differing: KnownFile[] = [];
  for (const { item, stats } of found) {
    await pace();
    const { path, mode, id } = item;
    if (!Number(mode)) continue;
    const file: KnownFile = { path, mode, id, stamp: mayChangeUnseen(stats, at) ? '' : stampOf(stats) };
    learnt.push(file);
    if (!stats.isFile() || mode === MODE.link) continue;
    if ((stats.mode & 0o777) !== usualMode(mode, context.host.umask)) file.permissions = stats.mode & 0o777;
    if ((await rawBlobId(onDisk(site.root, path), stats, id)) !== id) differing.push(file);
    else if (converted.has(path) || file.permissions !== undefined) file.raw = id;
  }
  const raw = await writeRawObjects(
    site.git,
    'blob',
    differing.map(({ path }) => path),
  );
  for (const [position, file] of differing.entries()) file.raw = raw[position];
  return learnt;
}
