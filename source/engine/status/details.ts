import { type Entry, isLive, toRecord } from '../../model/entry.ts';
import type { RecordWithDetails } from '../../model/worktree.ts';
import { readManifest, storeOf } from '../../store/manifest.ts';
import { fromRaw } from '../../system/raw-path.ts';
import { sizeOnDisk } from '../../system/trees.ts';
import type { Context } from '../core/context.ts';
import { whatIsAtStake } from './lossless.ts';
import { withStatus } from './status.ts';

const MAX_LISTED = 50;

export async function showWorktree(
  context: Context,
  entry: Entry,
  options: { size: boolean },
): Promise<RecordWithDetails> {
  const folder = isLive(entry) ? entry.path : storeOf(context.layout, entry.id).root;
  const [[listed], details, sizeBytes] = await Promise.all([
    withStatus(context, [entry]),
    isLive(entry) ? liveDetails(context, entry) : snapshotDetails(context, entry),
    options.size ? sizeOnDisk(folder) : undefined,
  ]);
  return { ...toRecord(entry), status: { state: 'broken', ...listed?.status, ...details, sizeBytes } };
}

async function liveDetails(context: Context, entry: Entry) {
  const atStake = await whatIsAtStake(context, entry);
  return { lossless: atStake.length === 0, atStake };
}

async function snapshotDetails({ layout }: Context, { id }: Entry) {
  const { kept, dropped } = readManifest(layout, id);
  const largest = kept.toSorted((a, b) => b.size - a.size).slice(0, MAX_LISTED);
  return {
    kept: largest.map(({ path, size }) => ({ path: fromRaw(path), sizeBytes: size })),
    keptCount: kept.length,
    dropped: dropped.slice(0, MAX_LISTED).map(fromRaw),
  };
}
