import { join } from 'node:path';
import type { Entry } from '../../../model/entry.ts';
import { messageOf } from '../../../model/errors.ts';
import { readCheckoutNotes } from '../../../store/checkout-notes.ts';
import { discard } from '../../../store/trash.ts';
import { fromRaw, type RawPath } from '../../../system/raw-path.ts';
import type { Context } from '../../core/context.ts';
import { type Given, giveDependencies, NOTHING, type Supply } from './give.ts';
import { isOwnFolder, readPlan } from './plan.ts';
import { wasWrittenSince } from './source.ts';
import { fitSpareCopy } from './spare-copy.ts';

/** For a create. It starts looking over the spare's copy, which goes on beside the fetch and the checkout. */
export async function supplyForCreate(
  context: Context,
  entry: Pick<Entry, 'sourceRoot' | 'repoFingerprint'>,
): Promise<Supply | undefined> {
  const plan = await readPlan(entry.sourceRoot);
  return plan && { plan, spare: fitSpareCopy(context, plan, entry.repoFingerprint) };
}

/** For a restore or a check, which leave the spare to the next create. `kept` is saved work that has yet to arrive. */
export async function giveAfresh(
  context: Context,
  entry: Entry,
  kept: readonly RawPath[] = [],
): Promise<Given> {
  try {
    const plan = await readPlan(entry.sourceRoot);
    const saved = kept.map((path) => `${fromRaw(path)}/`);
    const holdsSaved = (folder: string) =>
      saved.some((path) => path.startsWith(`${folder}/`) || `${folder}/`.startsWith(path));
    const folders = plan?.folders.filter((folder) => !holdsSaved(folder)) ?? [];
    if (!plan || folders.length === 0) return NOTHING;
    const given = await giveDependencies(context, entry, { plan: { ...plan, folders } });
    return { ...given, isReused: given.isReused && folders.length === plan.folders.length };
  } catch (error) {
    context.notify('warning', `Dependencies were not reused: ${messageOf(error)}`);
    return NOTHING;
  }
}

/** For a create that failed: a folder in which nobody has written holds no work. */
export async function takeBackDependencies(context: Context, { id, path }: Entry): Promise<void> {
  const { folders = [], at = 0 } = readCheckoutNotes(context.layout, id).dependencies ?? {};
  for (const folder of folders.filter((given) => isOwnFolder(path, given)))
    if (!(await wasWrittenSince(context, path, folder, at))) discard(context.layout, join(path, folder));
}
