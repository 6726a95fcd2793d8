import { ignoredAmong } from '../../git/index-file.ts';
import { changedPaths, readStatus } from '../../git/status.ts';
import type { Entry } from '../../model/entry.ts';
import { someOf } from '../../model/text.ts';
import { lstat } from '../../system/files.ts';
import { fromRaw, onDisk, parentOf, prefixesOf, type RawPath } from '../../system/raw-path.ts';
import { gitIn } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { followLink } from './copy-in.ts';
import { asItIs, provisionedPaths, remember } from './provision.ts';
import { findScript } from './scripts.ts';

/** Tells what provisioning left in git's sight from work, remembers it, and warns of both. */
export async function accountForChanges(context: Context, entry: Entry, { byHook }: { byHook: boolean }) {
  const script = findScript(context, entry, 'setup');
  const hasScript = script !== undefined && !script.obstacle;
  const copied = provisionedPaths(context.layout, entry);
  const git = gitIn(context, entry).withoutHooks();
  const warn = (paths: readonly RawPath[], text: (names: string) => string) => {
    if (paths.length > 0) context.notify('warning', text(someOf(paths.map(fromRaw))));
  };
  const warnOfUnignored = (paths: readonly RawPath[]) =>
    warn(
      paths,
      (names) =>
        `The worktree does not ignore what was provisioned: ${names}. Coppice never commits that, but "git add -A" ` +
        `would. List it, with no slash at the end, in .gitignore or ${entry.commonDir}/info/exclude.`,
    );
  if (!hasScript && !byHook) {
    const ignored = new Set(await ignoredAmong(git, [...copied]));
    return warnOfUnignored([...copied].filter((path) => !ignored.has(path)));
  }

  const status = await readStatus(git, { intoSubmodules: !entry.confined }).catch(() => undefined);
  if (!status) return;
  const fresh = status.untracked.filter((path) => !copied.has(path) && !path.endsWith('/'));
  const made = await neverMeantForGit(context, entry, fresh);
  const notes = made.flatMap((path) => asItIs(entry.path, path)).map((file) => ({ ...file, bySetup: true }));
  remember(context.layout, entry, notes);
  const provisioned = new Set([...copied, ...made]);
  warnOfUnignored(status.untracked.filter((path) => provisioned.has(path)));
  warn(
    changedPaths(status).filter((path) => !provisioned.has(path)),
    (names) =>
      `The ${hasScript ? 'setup script' : 'post-checkout hook'} changed ${names}, which will count as work unless git ignores it.`,
  );
}

/** Links out of the worktree, and what the source checkout ignores, be it only as a folder of that name. */
async function neverMeantForGit(context: Context, entry: Entry, untracked: readonly RawPath[]) {
  const isLink = (root: string, path: RawPath) => lstat(onDisk(root, path))?.isSymbolicLink() ?? false;
  const leadsOut = (path: RawPath) => isLink(entry.path, path) && !followLink(entry.path, path).staysInside;
  // Git refuses the whole question if one path lies behind a link.
  const questions = untracked
    .filter((path) => !prefixesOf(parentOf(path)).some((folder) => isLink(entry.sourceRoot, folder)))
    .flatMap((path) =>
      isLink(entry.path, path) && !isLink(entry.sourceRoot, path) ? [path, `${path}/`] : path,
    );
  const ignored = new Set(await ignoredAmong(context.git.in(entry.sourceRoot), questions));
  return untracked.filter((path) => leadsOut(path) || ignored.has(path) || ignored.has(`${path}/`));
}
