import fs from 'node:fs';
import { join } from 'node:path';
import type { GitConfig } from '../../git/config.ts';
import { isPartialClone } from '../../git/fill-checkout.ts';
import type { Git } from '../../git/git.ts';
import type { Entry } from '../../model/entry.ts';
import { count, someOf } from '../../model/text.ts';
import { exists, lstat, readText, unlessMissing } from '../../system/files.ts';
import { fromRaw, onDisk, type RawPath, splitAtNul } from '../../system/raw-path.ts';
import { gitIn } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';

/** How a file begins when the filter that should have filled it did not. */
const PLACEHOLDERS = [
  {
    drivers: /^lfs$/,
    start: 'version https://git-lfs.github.com/spec/',
    says: 'Only Git LFS pointers stand for',
    remedy: 'With git-lfs installed, run "git lfs pull" in the worktree.',
  },
  {
    drivers: /^git-crypt(-|$)/,
    start: '\0GITCRYPT\0',
    says: 'git-crypt has not decrypted',
    remedy: 'Run "git-crypt unlock" in the source checkout, and create the worktree again.',
  },
];

const READ_FROM_SOURCE = ['.worktreeinclude', '.openclaw/worktree-setup.sh'];

/** Says each way in which a new checkout is less than the whole repository. Most cost no git process. */
export async function nameGaps(context: Context, entry: Entry, config: GitConfig): Promise<void> {
  const { path, adminDir, commonDir, sourceRoot } = entry;
  if (exists(join(adminDir, 'info/sparse-checkout')) && config.isTrue('core.sparsecheckout')) {
    const remedy = '"git sparse-checkout disable" in the worktree brings the other files.';
    context.notify('info', `The checkout is sparse, as the main one is. ${remedy}`);
  }
  if (exists(join(commonDir, 'shallow')))
    context.notify('info', 'The clone is shallow; "git fetch --unshallow" brings the older history.');
  if (isPartialClone(config))
    context.notify('info', "The clone is partial, so reading other commits' files may need the network.");
  for (const file of READ_FROM_SOURCE.filter(
    (name) => exists(join(path, name)) && !exists(join(sourceRoot, name)),
  ))
    context.notify('warning', `The base's ${file} was not used: only one in ${sourceRoot} counts.`);

  const git = gitIn(context, entry).withoutHooks();
  const inUse = await driversInUse(git, entry);
  for (const { drivers, start, says, remedy } of PLACEHOLDERS) {
    const pathspecs = inUse.filter((name) => drivers.test(name)).map((name) => `:(attr:filter=${name})`);
    const filtered = pathspecs.length > 0 ? await listFiles(git, pathspecs) : [];
    const unfilled = filtered.filter((file) => beginsWith(onDisk(path, file), start)).map(fromRaw);
    if (unfilled.length > 0)
      context.notify(
        'warning',
        `${says} ${count(unfilled.length, 'file')} (${someOf(unfilled, 3)}). ${remedy}`,
      );
  }
}

async function driversInUse(git: Git, { path, adminDir }: Entry): Promise<string[]> {
  // The index spells out its paths, and searching it is far quicker than starting git.
  const mayBeNested = unlessMissing(() => fs.readFileSync(join(adminDir, 'index')))?.includes(
    '/.gitattributes',
  );
  const files = mayBeNested ? await listFiles(git, [':(glob)**/.gitattributes']) : ['.gitattributes'];
  const rules = files.map((file) => onDisk(path, file)).filter((file) => lstat(file)?.isFile());
  return [...new Set(rules.flatMap((file) => readText(file)?.match(/(?<=\sfilter=)[\w-]+/g) ?? []))];
}

async function listFiles(git: Git, pathspecs: readonly string[]): Promise<RawPath[]> {
  return splitAtNul(await git.bytes(['ls-files', '-z', '--', ...pathspecs]));
}

function beginsWith(file: fs.PathLike, start: string): boolean {
  if (!lstat(file)?.isFile()) return false;
  const bytes = Buffer.alloc(start.length);
  const descriptor = fs.openSync(file, 'r');
  try {
    return bytes.toString('latin1', 0, fs.readSync(descriptor, bytes)) === start;
  } finally {
    fs.closeSync(descriptor);
  }
}
