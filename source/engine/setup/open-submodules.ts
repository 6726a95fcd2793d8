import { join, relative } from 'node:path';
import { readConfig } from '../../git/config.ts';
import { fillCheckout } from '../../git/fill-checkout.ts';
import type { Git } from '../../git/git.ts';
import { findObjects } from '../../git/objects.ts';
import {
  cloneLocally,
  gitDirOf,
  linkCheckout,
  listSubmodules,
  type Submodule,
} from '../../git/submodules.ts';
import type { Entry } from '../../model/entry.ts';
import { messageOf } from '../../model/errors.ts';
import { discard } from '../../store/trash.ts';
import { exists, listFolder, lstat } from '../../system/files.ts';
import { noteOpening } from '../checkout/submodules.ts';
import type { Context } from '../core/context.ts';

/** A checkout that may have submodules, and the same checkout in each place that can supply them. */
type Parent = { checkout: string; gitDir: string; sources: readonly string[] };

/** Opens the submodules that are open in one of `sources`, from its objects, and names the others. A restore gives none. */
export async function openSubmodules(context: Context, entry: Entry, sources: readonly string[]) {
  const git = context.git.withoutHooks().withEnv({ GIT_ALLOW_PROTOCOL: '', GIT_NO_LAZY_FETCH: '1' });
  const empty = new Map<string, string[]>();
  const leave = (checkout: string, cause: string) =>
    empty.set(cause, [...(empty.get(cause) ?? []), relative(entry.path, checkout) || '.gitmodules']);
  const failed = (checkout: string) => (error: unknown) => {
    context.signal?.throwIfAborted();
    leave(checkout, messageOf(error));
    return [];
  };

  const open = async (parent: Parent, { name, path, commit }: Submodule) => {
    const own = {
      checkout: join(parent.checkout, path),
      gitDir: join(parent.gitDir, 'modules', name),
      sources: parent.sources.map((source) => join(source, path)),
    };
    if (exists(join(own.gitDir, 'HEAD'))) return reopen(own);
    if (sources.length === 0) return leave(own.checkout, 'it was not open before');
    const originals = own.sources.flatMap((source) => gitDirOf(source) ?? []);
    if (originals.length === 0) return leave(own.checkout, 'not open in the source checkout');
    const original = await firstWithCommit(git, originals, commit);
    if (!original) return leave(own.checkout, 'the source checkout lacks the commit that is wanted');
    if (exists(own.gitDir)) return leave(own.checkout, "its name is taken by another submodule's folder");
    context.notify('progress', `Opening the submodule ${path}`);
    await cloneLocally(git, original, { ...own, commit }).catch((error) => {
      discard(context.layout, own.gitDir);
      throw error;
    });
    const inside = git.at(own.gitDir, own.checkout).withConfig({ 'core.sparseCheckout': 'false' });
    await fillCheckout(inside, own.checkout, await readConfig(inside), context.signal);
    await openAll(own);
    return noteOpening(own.gitDir, relative(entry.path, own.checkout));
  };
  // A restore has brought back its repository, but its files had been deleted.
  const reopen = async (own: Parent) => {
    const config = join(own.gitDir, 'config');
    // "git submodule deinit" unsets this.
    const wasClosed = !(await git.in('/').optional(['config', '--file', config, 'core.worktree']));
    if (wasClosed || listFolder(own.checkout).length > 0) return;
    if (entry.confined) return leave(own.checkout, 'a sandboxed agent could have changed its settings');
    await linkCheckout(git, own);
    await git.at(own.gitDir, own.checkout).text(['checkout-index', '--all', '--index']);
    return openAll(own);
  };
  const openAll = async (parent: Parent): Promise<void> => {
    const listing = listSubmodules(git.at(parent.gitDir, parent.checkout), parent.checkout);
    for (const submodule of await listing.catch(failed(parent.checkout))) {
      const checkout = join(parent.checkout, submodule.path);
      // A sparse checkout may have left it out, or someone may have been quicker.
      if (lstat(checkout)?.isDirectory() && !exists(join(checkout, '.git')))
        await open(parent, submodule).catch(failed(checkout));
    }
  };

  await openAll({ checkout: entry.path, gitDir: entry.adminDir, sources });
  for (const [cause, paths] of empty) {
    const which = `${paths.length > 1 ? 'Submodules' : 'Submodule'} not filled: ${paths.join(', ')} (${cause}).`;
    context.notify('warning', `${which} In the worktree, run "git submodule update --init --recursive".`);
  }
}

async function firstWithCommit(git: Git, gitDirs: readonly string[], commit: string) {
  for (const gitDir of gitDirs)
    if ((await findObjects(git.at(gitDir, gitDir), [commit])).length > 0) return gitDir;
  return undefined;
}
