import fs from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { hasCode } from '../model/errors.ts';
import { exists, lstat, readText, unlessMissing } from '../system/files.ts';
import { fromRaw, onDisk, splitAtNul } from '../system/raw-path.ts';
import { copyTree, walk } from '../system/trees.ts';
import { linkedGitDir, writeGitFile } from './admin-folder.ts';
import { readConfig, setConfigIn } from './config.ts';
import type { Git } from './git.ts';
import { MODE } from './index-file.ts';
import { changeRefs, listRefs, REMOTES } from './refs.ts';

export type Submodule = { name: string; path: string; commit: string };

/** What a clone needs to behave as its original does, besides objects and refs. */
const SETTINGS = ['config', 'shallow', 'hooks', 'info/exclude', 'info/attributes', 'git-crypt'];

/** The submodules that both the index and the `.gitmodules` of `checkout` have. */
export async function listSubmodules(git: Git, checkout: string): Promise<Submodule[]> {
  const file = join(checkout, '.gitmodules');
  if (!lstat(file)?.isFile()) return [];
  const [settings, index] = await Promise.all([
    git.text(['config', '--file', file, '--list', '-z']),
    git.bytes(['ls-files', '-z', '--stage']),
  ]);
  const names = new Map(
    [...settings.matchAll(/(?:^|\0)submodule\.(.+)\.path\n([^\0]*)/g)].map(([, name, path]) => [path, name]),
  );
  return splitAtNul(index)
    .filter((row) => row.startsWith(MODE.submodule))
    .flatMap((row) => {
      const path = fromRaw(row.slice(row.indexOf('\t') + 1));
      const name = names.get(path);
      // The name becomes a path in the admin folder. Git refuses these too.
      return name && !name.split(/[/\\]/).includes('..')
        ? { name, path, commit: row.split(' ')[1] ?? '' }
        : [];
    });
}

/** The repository of a checkout, whether its `.git` is that or a link to it. */
export function gitDirOf(checkout: string): string | undefined {
  const gitDir = linkedGitDir(checkout) ?? join(checkout, '.git');
  return exists(join(gitDir, 'objects')) ? gitDir : undefined;
}

/**
 * Makes a repository like `from` at `gitDir`, with HEAD at `commit` and no files checked out yet.
 * `git clone` would pass off the original's local branches as pushed, and forget its remotes.
 */
export async function cloneLocally(
  git: Git,
  from: string,
  { gitDir, checkout, commit }: { gitDir: string; checkout: string; commit: string },
): Promise<void> {
  const [config, refs] = await Promise.all([
    readConfig(git.at(from, from)),
    listRefs(git.at(from, from), REMOTES, 'refs/tags/'),
  ]);
  const formats = {
    GIT_DEFAULT_HASH: config.get('extensions.objectformat') ?? 'sha1',
    GIT_DEFAULT_REF_FORMAT: config.get('extensions.refstorage') ?? 'files',
  };
  await git.in('/').withEnv(formats).text(['init', '--quiet', '--bare', '--template=', '--', gitDir]);
  for (const name of SETTINGS.filter((setting) => exists(join(from, setting)))) {
    fs.mkdirSync(dirname(join(gitDir, name)), { recursive: true });
    fs.rmSync(join(gitDir, name), { force: true });
    await copyTree(
      unlessMissing(() => fs.realpathSync(join(from, name))) ?? join(from, name),
      join(gitDir, name),
    );
  }
  for (const store of ['objects', 'lfs/objects']) await linkObjects(join(from, store), join(gitDir, store));
  const alternates = readText(join(from, 'objects/info/alternates'))?.match(/^[^#].*/gm) ?? [];
  if (alternates.length > 0) {
    const lines = alternates.map((path) => `${resolve(from, 'objects', path)}\n`);
    fs.writeFileSync(join(gitDir, 'objects/info/alternates'), lines.join(''));
  }
  await changeRefs(git.at(gitDir, checkout), [
    ...refs.filter(({ pointsTo }) => !pointsTo).map(({ name, id }) => ({ ref: name, to: id })),
    { ref: 'HEAD', to: commit },
  ]);
  await linkCheckout(git, { gitDir, checkout });
}

/** Points a submodule's repository and its checkout at each other. */
export async function linkCheckout(git: Git, { gitDir, checkout }: { gitDir: string; checkout: string }) {
  await setConfigIn(git, join(gitDir, 'config'), 'core.worktree', relative(gitDir, checkout));
  writeGitFile(checkout, relative(checkout, gitDir));
}

/** Objects never change, so hard links cost nothing, and unlike alternates they outlive the original's `git gc`. */
async function linkObjects(from: string, to: string): Promise<void> {
  if (!exists(from)) return;
  fs.mkdirSync(to, { recursive: true });
  await walk(from, (path, item) => {
    if (path === 'info') return false;
    if (item.isDirectory()) fs.mkdirSync(onDisk(to, path), { recursive: true });
    else if (!/\.lock$|(^|\/)tmp_/.test(path))
      unlessMissing(() => linkOrCopy(onDisk(from, path), onDisk(to, path)));
    return true;
  });
}

function linkOrCopy(from: fs.PathLike, to: fs.PathLike): void {
  try {
    fs.linkSync(from, to);
  } catch (error) {
    if (!hasCode(error, 'EXDEV', 'EPERM', 'EMLINK', 'ENOTSUP')) throw error;
    fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
  }
}
