import { join } from 'node:path';
import type { Entry } from '../../../model/entry.ts';
import { messageOf } from '../../../model/errors.ts';
import { someOf } from '../../../model/text.ts';
import type { RestoreIntent } from '../../../store/journal.ts';
import { type Manifest, storeOf } from '../../../store/manifest.ts';
import { flush } from '../../../system/files.ts';
import { fromRaw } from '../../../system/raw-path.ts';
import type { Rescue } from '../../checkout/rescue.ts';
import { gitOf, nextFileTime } from '../../core/checkout.ts';
import type { Context } from '../../core/context.ts';
import { giveAfresh } from '../../setup/dependencies/supply.ts';
import { findScript, runScriptOrWarn } from '../../setup/scripts.ts';
import { fitToBranches, fitToFiles } from '../../snapshots/git-state.ts';
import {
  copyKept,
  hasSetupBegun,
  moveKept,
  refreshProvisioned,
  SETUP_NOT_BEGUN,
} from '../../snapshots/kept-files.ts';
import { putBackAfterSetup } from '../../snapshots/meanwhile.ts';
import { applyModes } from '../../snapshots/modes.ts';
import { carriedItems } from '../../snapshots/unpack.ts';

// The steps of a restore from the moment that its folder is in place, and anyone may write there.

/** The setup script needs the saved files and may change them, so it works on copies. */
export async function rebuildCaches(
  context: Context,
  landing: RestoreIntent,
  manifest: Manifest,
): Promise<RestoreIntent> {
  const { entry } = landing;
  const script = findScript(context, entry, 'setup');
  if (script?.obstacle) await runScriptOrWarn(context, 'setup', entry);
  if (!script || script.obstacle) return landing;
  let intent = { ...landing, setupAt: SETUP_NOT_BEGUN };
  context.journal.write(intent);
  try {
    await copyKept(context, entry, manifest, { root: entry.path, flush: false });
    await complete(context, intent, manifest, { keepWritable: true });
    const dependencies = await restoreDependencies(context, entry, manifest);
    // After a power cut, this is the index to put back.
    if (manifest.indexTree) flush(join(storeOf(context.layout, entry.id).admin, 'index'));
    const begun = { ...intent, setupAt: await nextFileTime(entry.path) };
    context.journal.write(begun);
    intent = begun;
    await runScriptOrWarn(context, 'setup', entry, dependencies);
  } catch (error) {
    context.notify('warning', `The setup script did not run: ${messageOf(error)}`);
  }
  return intent;
}

/** A folder that the snapshot kept, or kept something in, comes back from there. */
export function restoreDependencies(context: Context, entry: Entry, { kept }: Manifest) {
  return giveAfresh(
    context,
    entry,
    kept.map(({ path }) => path),
  );
}

/** Brings back the kept files, and records the worktree as live. Repeatable. */
export async function land(context: Context, intent: RestoreIntent, manifest: Manifest, keep: Rescue) {
  const { entry, setupAt } = intent;
  const clashes: string[] = [];
  const rescue: Rescue = async (root, path) => {
    await keep(root, path);
    clashes.push(root === entry.path ? fromRaw(path) : `${fromRaw(path)}/`);
  };
  if (hasSetupBegun(setupAt)) {
    const items = await putBackAfterSetup(context, intent, manifest, { since: setupAt, rescue });
    await moveKept(context, entry, manifest, { setupAt, rescue });
    await fitToFiles(context, entry, manifest);
    applyModes(entry.path, manifest, { items });
  } else {
    await moveKept(context, entry, manifest, { setupAt, rescue });
    await complete(context, intent, manifest, { keepWritable: false });
  }
  await context.registry.update((change) => change.put('worktrees', entry));
  if (clashes.length === 0) return;
  context.notify(
    'warning',
    `Saved work was changed during the restore of "${entry.name}". Both versions are kept, one of them under ${context.layout.rescued()}: ${someOf(clashes)}.`,
  );
}

/** All that follows the kept files, or copies of them. */
async function complete(
  context: Context,
  intent: RestoreIntent,
  manifest: Manifest,
  { keepWritable }: { keepWritable: boolean },
): Promise<void> {
  const { entry } = intent;
  await refreshProvisioned(context, entry, manifest);
  await fitToBranches(context, intent, manifest);
  await fitToFiles(context, entry, manifest);
  const hasOtherUmask = context.host.umask !== manifest.umask;
  const items = hasOtherUmask ? await carriedItems(gitOf(context, entry), manifest) : undefined;
  applyModes(entry.path, manifest, { items, keepWritable });
}
