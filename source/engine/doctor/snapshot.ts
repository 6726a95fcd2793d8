import { findObjects } from '../../git/objects.ts';
import { changeRefs } from '../../git/refs.ts';
import type { Entry } from '../../model/entry.ts';
import { messageOf } from '../../model/errors.ts';
import { someOf } from '../../model/text.ts';
import { type Manifest, readManifest, storeOf } from '../../store/manifest.ts';
import { exists } from '../../system/files.ts';
import { fromRaw, onDisk } from '../../system/raw-path.ts';
import { gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { type Found, mendable, outOfDate } from './mendable.ts';
import { asLive, wasRestored } from './rebuild.ts';

export async function checkSnapshot(
  context: Context,
  entry: Entry,
  refs: ReadonlyMap<string, string>,
): Promise<Found> {
  if (wasRestored(context.layout, entry))
    return outOfDate(context, entry, 'It has been restored', asLive(entry));
  const remedy = `"coppice purge ${entry.id}" drops the record; docs/recovery.md shows how to get at what is left.`;
  let manifest: Manifest;
  try {
    manifest = readManifest(context.layout, entry.id);
  } catch (error) {
    return { problem: messageOf(error), remedy };
  }
  const wanted = Object.entries(manifest.refs).filter(([ref, to]) => refs.get(ref) !== to);
  if (wanted.length > 0) {
    const git = gitOf(context, entry);
    const ids = wanted.map(([, id]) => id);
    if ((await findObjects(git, ids)).length < ids.length)
      return {
        problem: `Its snapshot commit is gone from ${entry.repoRoot}.`,
        remedy: `If that is a new clone, run "coppice doctor --fix" in the old one. Otherwise ${remedy}`,
      };
    const remake = () =>
      changeRefs(
        git,
        wanted.map(([ref, to]) => ({ ref, to })),
      );
    return mendable(
      context,
      entry,
      'Its snapshot ref has been deleted or moved.',
      remake,
      'Made the ref again.',
    );
  }
  const { files } = storeOf(context.layout, entry.id);
  const lost = manifest.kept.filter(({ path, size }) => size > 0 && !exists(onDisk(files, path)));
  if (lost.length === 0) return undefined;
  const names = someOf(lost.map(({ path }) => fromRaw(path)));
  return { problem: `${files} has lost ${names}.`, remedy: 'A restore brings back the rest.' };
}
