import fs from 'node:fs';
import { join } from 'node:path';
import type { Git } from '../../../git/git.ts';
import { countUnshared } from '../../../git/history.ts';
import { editIndex, withScratchIndex, writeTree } from '../../../git/index-file.ts';
import { diffTrees, findObjects, writeOwnCommit } from '../../../git/objects.ts';
import { readReflog } from '../../../git/reflog.ts';
import { branchTip, changeRefs, HEADS, listRefs, resolveCommit } from '../../../git/refs.ts';
import type { Entry } from '../../../model/entry.ts';
import { rescueRefsFor } from '../../../model/names.ts';
import { someOf } from '../../../model/text.ts';
import { withScratch } from '../../../store/scratch.ts';
import { discard } from '../../../store/trash.ts';
import { exists, listFolder, makePrivateFolder } from '../../../system/files.ts';
import { fromRaw } from '../../../system/raw-path.ts';
import { makeFolderWritable, moveTree } from '../../../system/trees.ts';
import { isSignedFor } from '../../branches/own-branch.ts';
import { deleteIfEmpty } from '../../checkout/rescue.ts';
import { submodulesWithWork } from '../../checkout/submodules.ts';
import { gitOf } from '../../core/checkout.ts';
import type { Context } from '../../core/context.ts';
import { takeBackDependencies } from '../../setup/dependencies/supply.ts';
import { provisionedPaths } from '../../setup/provision.ts';
import { idsIn } from '../../snapshots/pins.ts';
import { deleteWhatCreateWrote } from './files.ts';

// Nobody can tell a person's edit from a script's, so all that the create itself did not write is kept.
// Each function returns sentences that say where.

/** The same at every try, so that one which follows a crash finds and tells what the first had saved. */
const labelOf = ({ createdAt, name, id }: Entry) => `${createdAt}-${name}-${id.slice(0, 4)}`;

export async function rescueFiles(
  context: Context,
  entry: Entry,
  { isRegistered }: { isRegistered: boolean },
) {
  const { layout } = context;
  const [files, modules] = [layout.rescued(labelOf(entry)), layout.rescued(`${labelOf(entry)}-submodules`)];
  if (isRegistered) {
    await takeBackDependencies(context, entry);
    await deleteWhatCreateWrote(context, entry);
    if (!deleteIfEmpty(entry.path)) await moveToRescued(context, entry.path, files);
    const withWork = await submodulesWithWork(context, entry);
    for (const name of withWork) {
      const config = join(entry.adminDir, 'modules', fromRaw(name), 'config');
      await context.git.in('/').attempt(['config', '--file', config, '--unset', 'core.worktree']);
    }
    if (withWork.length > 0) await moveToRescued(context, join(entry.adminDir, 'modules'), modules);
  }
  return [
    ...(exists(files)
      ? [`What was written there meanwhile is in ${files} (${someOf(listFolder(files))}).`]
      : []),
    ...(exists(modules)
      ? [`The repositories of its submodules, with their new commits, are in ${modules}.`]
      : []),
  ];
}

async function moveToRescued({ layout }: Context, from: string, folder: string): Promise<void> {
  makePrivateFolder(layout.rescued());
  // After a crash, a program may have made the folder anew.
  const to = exists(folder) ? join(fs.mkdtempSync(join(folder, 'later-')), 'files') : folder;
  makeFolderWritable(from);
  const { dev } = fs.lstatSync(from);
  await moveTree(from, to);
  // Between disks it was only copied.
  if (dev !== fs.lstatSync(to).dev) discard(layout, from);
}

/** Gives a ref to each line of commits, and to a staged tree, that would go with the branch and admin folder. */
export async function pinWork(context: Context, entry: Entry, adminDir: string | undefined) {
  const git = gitOf(context, entry);
  const branch = HEADS + entry.branch;
  const reflog = (await branchTip(git, entry.branch)) ? await readReflog(git, entry.commonDir, branch) : '';
  const isOurs = isSignedFor(entry, reflog);
  const names = [
    ...(isOurs ? [branch, ...idsIn(reflog)] : []),
    ...(adminDir ? await workInAdminDir(context, entry, git.at(adminDir), adminDir) : []),
  ];
  const commits = (await findObjects(git, new Set(names)))
    .map(({ id }) => id)
    .filter((id) => id !== entry.baseCommit);
  const elsewhere = { commits: [entry.baseCommit], branchesExcept: isOurs ? [entry.branch] : [] };
  const pins = rescueRefsFor(labelOf(entry));
  for (const tip of commits.length > 0 ? await git.lines(['merge-base', '--independent', ...commits]) : []) {
    if ((await countUnshared(git, [tip], elsewhere)) > 0)
      await changeRefs(git, [{ ref: pins + tip.slice(0, 12), to: tip }]);
  }
  const refs = (await listRefs(git, pins)).map(({ name }) => name);
  return refs.length > 0 ? [`What was committed or staged there is at ${refs.join(' and ')}.`] : [];
}

async function workInAdminDir(context: Context, entry: Entry, git: Git, adminDir: string): Promise<string[]> {
  const [head, reflog] = await Promise.all([resolveCommit(git, 'HEAD'), readReflog(git, adminDir, 'HEAD')]);
  const staged = await commitStaged(context, entry, git, { adminDir, head: head ?? entry.baseCommit });
  return [head, staged, ...idsIn(reflog)].filter((id) => id !== undefined);
}

function commitStaged(context: Context, entry: Entry, real: Git, at: { adminDir: string; head: string }) {
  const index = join(at.adminDir, 'index');
  if (!exists(index)) return undefined;
  return withScratch(context.layout, async (scratch) => {
    const git = withScratchIndex(real, scratch, index);
    // An index with conflicts makes no tree; their sides are in commits.
    const tree = await writeTree(git).catch(() => undefined);
    const changes = tree ? await diffTrees(git, at.head, tree) : [];
    const provisioned = provisionedPaths(context.layout, entry);
    const secrets = changes.filter(({ path }) => provisioned.has(path));
    if (changes.length === secrets.length) return undefined;
    await editIndex(git, { remove: secrets });
    const message = `What was staged in "${entry.name}", whose create failed`;
    return writeOwnCommit(git, {
      tree: await writeTree(git),
      parents: [at.head],
      message,
      at: entry.createdAt,
    });
  });
}
