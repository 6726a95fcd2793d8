import type { Entry } from '../../../model/entry.ts';
import { count, formatSize, someOf } from '../../../model/text.ts';
import type { Removal } from '../../../model/worktree.ts';
import { type Manifest, storeOf } from '../../../store/manifest.ts';
import { fromRaw } from '../../../system/raw-path.ts';
import { sizeOnDisk } from '../../../system/trees.ts';
import type { Context } from '../../core/context.ts';

const WORTH_A_NOTICE_BYTES = 1024 * 1024;

/** What a finished snapshot keeps and what it has dropped, told to the caller and as keys of the result. */
export async function reportSnapshot(context: Context, manifest: Manifest) {
  const { entry, kept, newBlobBytes = 0 } = manifest;
  const store = storeOf(context.layout, entry.id);
  const sizes = [...kept.map(({ size }) => size), await sizeOnDisk(store.admin), await sizeOnDisk(store.lfs)];
  const keptBytes = sizes.reduce((sum, size) => sum + size, newBlobBytes);
  const dropped = manifest.dropped.map(fromRaw);
  if (dropped.length > 0) context.notify('info', `Dropped rebuildable caches: ${someOf(dropped)}.`);
  if (keptBytes >= WORTH_A_NOTICE_BYTES) {
    const large = kept.filter(({ size }) => size > keptBytes / 10).sort((a, b) => b.size - a.size);
    const among = large.map(({ path, size }) => `${fromRaw(path)}: ${formatSize(size)}`).join(', ');
    const days = count(context.config.cleanup.snapshot_days, 'day');
    context.notify(
      'info',
      `The snapshot of ${entry.name} keeps ${formatSize(keptBytes)} on disk for ${days}${among && ` (${among})`}. ` +
        `"coppice purge ${entry.id.slice(0, 8)}" drops it now.`,
    );
  }
  return { keptBytes, ...(dropped.length > 0 && { dropped }) };
}

export function reportPrograms(context: Context, { name }: Entry, programs: Removal['programs'] = []) {
  if (programs.length === 0) return {};
  const named = someOf(programs.map((program) => `${program.name} (process ${program.pid})`));
  context.notify(
    'warning',
    `Still running in the folder of "${name}": ${named}. What is written there from now on is not saved.`,
  );
  return { programs };
}
