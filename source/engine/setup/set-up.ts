import { mayHaveHook } from '../../git/checkout-hooks.ts';
import { readConfig } from '../../git/config.ts';
import { fillCheckout, shareEncryptionKeys } from '../../git/fill-checkout.ts';
import type { Repository } from '../../git/repository.ts';
import type { Entry } from '../../model/entry.ts';
import { messageOf } from '../../model/errors.ts';
import { someOf } from '../../model/text.ts';
import { readCheckoutNotes } from '../../store/checkout-notes.ts';
import { lstat } from '../../system/files.ts';
import { fromRaw, nameOf, onDisk, parentOf, type RawPath, toRaw, withinAny } from '../../system/raw-path.ts';
import { gitIn } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { allowedCopyFiles } from './copy-files.ts';
import { giveDependencies, type Supply } from './dependencies/give.ts';
import { giveAfresh } from './dependencies/supply.ts';
import { nameGaps } from './gaps.ts';
import { provideHooks } from './hooks.ts';
import { findIncluded, includedFiles, type Skipped } from './include.ts';
import { openSubmodules } from './open-submodules.ts';
import { provision } from './provision.ts';
import { runScript } from './scripts.ts';
import { accountForChanges } from './setup-changes.ts';

const CAUSES: Record<keyof Skipped | 'blocked', string> = {
  link: 'a symlink is copied only as part of an included folder, and never followed',
  repository: 'a submodule or another repository',
  special: 'not a regular file',
  unignored: 'git does not ignore it in the source checkout',
  blocked: 'the worktree has something else there',
};

/** Makes a fresh checkout ready to run, and says in what ways it is not. */
export async function setUp(
  context: Context,
  entry: Entry,
  { config, hooksDir }: Repository,
  { copyFiles = [], supply }: { copyFiles?: readonly string[]; supply?: Supply } = {},
) {
  const { files, skipped } = await findIncluded(context, entry.sourceRoot);
  const wanted = [...files, ...allowedCopyFiles(context, entry.sourceRoot, copyFiles)];
  // A key file may be among them, so they come first. Those in a dependency folder would block its arrival.
  const isDependency = withinAny(supply?.plan.folders.map(toRaw) ?? []);
  const blocked = await provision(
    context,
    entry,
    wanted.filter((path) => !isDependency(path)),
  );
  const { folders, isReused } = await giveDependencies(context, entry, supply);
  const isGiven = withinAny(folders.map(toRaw));
  const rest = wanted.filter((path) => isDependency(path) && !isGiven(path));
  if (rest.length > 0) blocked.push(...(await provision(context, entry, rest)));
  for (const [cause, paths] of Object.entries({ ...skipped, blocked })) {
    const why = CAUSES[cause as keyof typeof CAUSES];
    if (paths.length > 0) context.notify('warning', `Not copied: ${named(paths)} (${why}).`);
  }
  const venvs = files.filter((path) => nameOf(path) === 'pyvenv.cfg').map(parentOf);
  if (venvs.length > 0)
    context.notify(
      'warning',
      `The copy of the virtualenv ${named(venvs)} still runs the source checkout's code.`,
    );
  await runScript(context, 'setup', entry, { isReused });
  await provideHooks(context, entry, config);
  await accountForChanges(context, entry, { byHook: mayHaveHook(hooksDir, config, 'post-checkout') });
  await nameGaps(context, entry, config);
}

/** A snapshot of a folder that had been deleted lacks what only the checkout held. */
export async function completeRestored(context: Context, entry: Entry): Promise<void> {
  try {
    await openSubmodules(context, entry, []);
    await provideHooks(context, entry, await readConfig(gitIn(context, entry)));
  } catch (error) {
    context.notify('warning', `"${entry.name}" may lack submodules or git hooks: ${messageOf(error)}`);
  }
}

/** Fills a registered scratch checkout, which is never sparse, and sets it up as the worktree `like` was. */
export async function setUpScratch(context: Context, scratch: Entry, like: Entry): Promise<void> {
  const git = gitIn(context, scratch).withConfig({ 'core.sparseCheckout': 'false' });
  shareEncryptionKeys(scratch);
  await fillCheckout(git, scratch.path, await readConfig(git), context.signal);
  // Only the worktree may have a submodule's new commit. A sandboxed agent could have put any repository there.
  await openSubmodules(context, scratch, like.confined ? [like.sourceRoot] : [like.sourceRoot, like.path]);
  const copies = readCheckoutNotes(context.layout, like.id)
    .provisioned.filter(({ bySetup, target }) => !bySetup && target === undefined)
    .map(({ path }) => path)
    .filter((path) => !lstat(onDisk(like.sourceRoot, path))?.isSymbolicLink());
  await provision(context, scratch, [...(await includedFiles(context, like.sourceRoot)), ...copies]);
  await runScript(context, 'setup', scratch, await giveAfresh(context, scratch));
}

const named = (paths: readonly RawPath[]) => someOf(paths.map(fromRaw));
