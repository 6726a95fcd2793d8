import { join } from 'node:path';
import PQueue from 'p-queue';
import { isAncestor } from '../../git/history.ts';
import { mergeTrees } from '../../git/merge.ts';
import { diffTrees, type TreeChange } from '../../git/objects.ts';
import { changedPaths } from '../../git/status.ts';
import type { Entry } from '../../model/entry.ts';
import { messageOf } from '../../model/errors.ts';
import type { ConflictForecast } from '../../model/merge.ts';
import { withScratch } from '../../store/scratch.ts';
import { fromRaw } from '../../system/raw-path.ts';
import { divergenceOf, forkFromTarget, readTips, type Tips, targetTips } from '../branches/divergence.ts';
import { pastEarlierSquashes } from '../branches/earlier-squashes.ts';
import { readChanges } from '../checkout/changes.ts';
import { faultOf, gitForMerging, gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { captureWork } from './commit-work.ts';
import { MAX_PAIRS, overlappingPairs } from './overlap.ts';

type Work = { entry: Entry; commit: string; withTarget: string[]; changes: TreeChange[] };

/** Real merge conflicts among live worktrees and with their targets, uncommitted edits included. */
export async function forecastConflicts(
  context: Context,
  entries: readonly Entry[],
): Promise<ConflictForecast> {
  const sound = entries.filter((entry) => !faultOf(entry));
  const forecast: ConflictForecast = { pairs: [], withTarget: [] };
  for (const commonDir of new Set(sound.map((entry) => entry.commonDir))) {
    await withScratch(context.layout, async (objects) => {
      // Trial objects go to a folder of their own, so that watching agents leaves nothing in the repository.
      const alternates = `"${join(commonDir, 'objects').replace(/["\\]/g, '\\$&')}"`;
      const git = context.git.withEnv({
        GIT_OBJECT_DIRECTORY: objects,
        GIT_ALTERNATE_OBJECT_DIRECTORIES: alternates,
      });
      const found = await forecastIn(
        { ...context, git },
        commonDir,
        sound.filter((entry) => entry.commonDir === commonDir),
      );
      forecast.pairs.push(...found.pairs);
      forecast.withTarget.push(...found.withTarget);
    });
  }
  return forecast;
}

async function forecastIn(
  context: Context,
  commonDir: string,
  entries: readonly Entry[],
): Promise<ConflictForecast> {
  const queue = new PQueue({ concurrency: 4 });
  const tips = await readTips(context, commonDir);
  const attempt = <Found>(entry: Entry, work: () => Promise<Found[]>) =>
    queue.add(async () => {
      // What is still queued ends at once, so that a UI can quit in the middle of a forecast.
      if (context.signal?.aborted) return [];
      return work().catch((error) => {
        context.notify('warning', `"${entry.name}" was left out: ${messageOf(error)}`);
        return [];
      });
    });
  const works = (
    await Promise.all(entries.map((entry) => attempt(entry, () => readWork(context, entry, tips))))
  ).flat();
  // If one is further along the target than the other, the target's own conflicts show up here too.
  const isTargets = (file: string, one: Work, other: Work) =>
    one.withTarget.includes(file) && !other.changes.some(({ path }) => fromRaw(path) === file);
  const pairs = await Promise.all(
    overlappingPairs(works).map(async ([a, b]) => {
      const conflicts = await attempt(a.entry, () => conflictsOf(context, a.entry, a.commit, b.commit));
      return {
        a: a.entry.id,
        b: b.entry.id,
        files: conflicts.filter((file) => !isTargets(file, a, b) && !isTargets(file, b, a)),
      };
    }),
  );
  context.signal?.throwIfAborted();
  const withTarget = works.map(({ entry, withTarget: files }) => ({ id: entry.id, files }));
  const hasFiles = ({ files }: { files: string[] }) => files.length > 0;
  return { pairs: pairs.filter(hasFiles), withTarget: withTarget.filter(hasFiles) };
}

async function readWork(context: Context, entry: Entry, tips: Tips): Promise<Work[]> {
  const status = await readChanges(context, entry);
  const head = status.head ?? entry.baseCommit;
  const { fork, behind, merged } = await divergenceOf(context, entry, head, tips);
  const commit =
    changedPaths(status).length > 0 ? await captureWork(context, entry, status, { message: 'Trial' }) : head;
  if (commit === fork || (merged && commit === head)) return [];
  const changes = await diffTrees(
    gitOf(context, entry),
    await forkFromTarget(context, entry, fork, tips),
    commit,
  );
  const [target, ...remotes] = targetTips(entry, tips);
  if (entry.target && !target)
    context.notify('warning', `"${entry.name}" was not compared with its target: ${entry.target} is gone.`);
  const against = target && behind > 0 ? [target] : [];
  // What has been fetched will be met at the next pull.
  for (const remote of remotes)
    if (remote !== fork && !(await isAncestor(gitOf(context, entry), remote, target ?? head)))
      against.push(remote);
  const files: string[][] = [];
  for (const tip of against)
    files.push(await conflictsOf(context, entry, await pastEarlierSquashes(context, entry, tip), commit));
  const withTarget = [...new Set(files.flat())];
  return [{ entry, commit, withTarget, changes }];
}

/** The same work always gives the same trial commit, so a UI that asks often merges only what has changed. */
const known = new Map<string, string[]>();

async function conflictsOf(context: Context, entry: Entry, ours: string, theirs: string): Promise<string[]> {
  const key = `${ours} ${theirs}`;
  const conflicts =
    known.get(key) ?? (await mergeTrees(gitForMerging(context, entry), ours, theirs)).conflicts;
  if (known.size > 4 * MAX_PAIRS) known.clear();
  known.set(key, conflicts);
  return conflicts;
}
