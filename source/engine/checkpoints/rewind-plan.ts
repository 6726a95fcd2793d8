import fs from 'node:fs';
import { join } from 'node:path';
import { editTree } from '../../git/edit-tree.ts';
import { MODE } from '../../git/index-file.ts';
import { listTree, writeBlobsTo } from '../../git/objects.ts';
import { branchTip } from '../../git/refs.ts';
import { reverting } from '../../git/trees.ts';
import type { Entry } from '../../model/entry.ts';
import { withScratch } from '../../store/scratch.ts';
import { joinWithNul, nameOf, onDisk, parentOf, type RawPath, splitAtNul } from '../../system/raw-path.ts';
import { fileAt } from '../checkout/whole-files.ts';
import type { Context } from '../core/context.ts';
import { provisionedPaths } from '../setup/provision.ts';
import { captureState } from './capture.ts';
import { changesBetween, findBlocked, isLeftOutOf, isOnlySubmodule } from './differences.ts';
import { type Site, siteOf } from './site.ts';
import type { CheckoutState } from './state.ts';

/** The present, and the state nearest to `wanted` that harms nothing which either of them left out. */
export async function planRewind(context: Context, entry: Entry, wanted: CheckoutState | undefined) {
  const site = siteOf(context, entry, 'worktree');
  let from = await captureState(context, entry);
  const goal = wanted ?? from;
  let changes = await changesBetween(site.git, from, goal);
  // A file that was held then and is ignored now is taken into the present, so that `undo` has it.
  const also = changes
    .filter(({ change, path }) => change === 'A' && fileAt(site.root, path))
    .map(({ path }) => path);
  if (also.length > 0) {
    from = await captureState(context, entry, { also });
    changes = await changesBetween(site.git, from, goal);
  }
  return withScratch(context.layout, async (scratch) => {
    const going = changes.filter(({ change }) => change === 'D').map(({ path }) => path);
    const ignoredThen = await ignoredIn(site, goal, going, scratch);
    const provisioned = provisionedPaths(context.layout, entry);
    const isLeftOut = isLeftOutOf(from, goal);
    const unheld = changes.filter(
      (item) =>
        (isLeftOut(item.path) && !isOnlySubmodule(item)) ||
        ignoredThen.has(item.path) ||
        (item.change === 'D' && provisioned.has(item.path)),
    );
    const staying = new Set(unheld.map(({ path }) => path));
    const blocked = findBlocked(
      site.root,
      from,
      changes.filter(({ path }) => !staying.has(path)),
    );
    for (const { path } of blocked) staying.add(path);
    const to: CheckoutState = {
      ...goal,
      branch: await branchFor(context, site, entry, from, goal),
      ownBranch: entry.branch,
      files: await editTree(site.git, scratch, goal.files, reverting([...unheld, ...blocked])),
      exact: [
        ...goal.exact.filter(({ path }) => !staying.has(path)),
        ...from.exact.filter(({ path }) => staying.has(path)),
      ],
      leftOut: from.leftOut,
    };
    const files = changes
      .filter((item) => !staying.has(item.path) && !isLeftOut(item.path))
      .map(({ path }) => path);
    const leftOut = from.leftOut.filter(({ reason }) => reason !== 'provisioned').map(({ path }) => path);
    return { from, to, files, leftAlone: [...new Set([...staying, ...leftOut])].sort() };
  });
}

/** Those of `paths` that the state's ignore rules cover. It cannot tell whether they were there. */
async function ignoredIn({ git, gitDir }: Site, state: CheckoutState, paths: RawPath[], scratch: string) {
  if (paths.length === 0) return new Set<RawPath>();
  const folder = fs.mkdtempSync(join(scratch, 'rules-'));
  const rules = (await listTree(git, state.files)).filter(
    ({ path, mode }) => nameOf(path) === '.gitignore' && mode !== MODE.link && mode !== MODE.submodule,
  );
  for (const { path } of rules) fs.mkdirSync(onDisk(folder, parentOf(path)), { recursive: true });
  await writeBlobsTo(
    git,
    rules.map(({ id, path }) => ({ id, to: onDisk(folder, path), mode: 0o600 })),
  );
  // "./" keeps a name that begins with a colon from being read as pathspec magic.
  const input = joinWithNul(paths.map((path) => `./${path}`));
  const { stdout } = await git
    .at(gitDir, folder)
    .attempt(['check-ignore', '-z', '--stdin', '--no-index'], { input });
  const ignored = splitAtNul(stdout).map((path) => path.slice(2));
  // One that the index had then was held, and is known to have been deleted.
  const tracked =
    ignored.length > 0 ? new Set((await listTree(git, state.index)).map(({ path }) => path)) : undefined;
  return new Set(ignored.filter((path) => !tracked?.has(path)));
}

/** Only the worktree's own branch, or the one that it is on, is ever moved. */
async function branchFor(
  context: Context,
  { git }: Site,
  entry: Entry,
  from: CheckoutState,
  goal: CheckoutState,
) {
  const branch = goal.branch === goal.ownBranch ? entry.branch : goal.branch;
  if (!branch || branch === from.branch || branch === entry.branch) return branch;
  const tip = await branchTip(git, branch);
  if (!tip || tip === goal.head) return branch;
  context.notify(
    'warning',
    `${branch} has moved since, and stays where it is: HEAD is detached at its old commit.`,
  );
  return undefined;
}
