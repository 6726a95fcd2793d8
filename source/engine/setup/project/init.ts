import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Git } from '../../../git/git.ts';
import { ignoredFolders } from '../../../git/ignored-folders.ts';
import type { Repository } from '../../../git/repository.ts';
import { CoppiceError } from '../../../model/errors.ts';
import { someOf } from '../../../model/text.ts';
import { PROJECT_FILE } from '../../../store/project-file.ts';
import { readTrust } from '../../../store/trust.ts';
import { exists, listFolder, lstat } from '../../../system/files.ts';
import { fromRaw, splitAtNul } from '../../../system/raw-path.ts';
import { WELL_KNOWN_CACHES } from '../../checkout/caches.ts';
import type { Context } from '../../core/context.ts';
import { scriptName } from '../runnables.ts';
import { changeTrust, trustWhatWasInUse } from '../trust.ts';
import { LOCKFILES } from './lockfiles.ts';
import { RECIPES } from './recipes.ts';
import { findProjects } from './survey.ts';
import { checkText, type FoundRecipe, includeText, pathsOf, projectFileText, setupText } from './texts.ts';

const FILES = [PROJECT_FILE, '.worktreeinclude', scriptName('setup'), scriptName('check')] as const;
const LOCAL_SETTINGS =
  /(^|\/)(\.env([.-][^/]+)?|[^/]+\.env|\.envrc|\.dev\.vars|\.npmrc|\.bundle\/config|config\/master\.key)$/;

/** Writes the files that make a repository's worktrees ready to run. It overwrites none. */
export async function initProject(context: Context, { sourceRoot, commonDir }: Repository, dryRun: boolean) {
  if (sourceRoot === commonDir)
    throw new CoppiceError(
      'refused',
      `${commonDir} has no checkout to write in.`,
      'Run "coppice init" in one of its worktrees.',
    );
  const scripts = lstat(join(sourceRoot, '.openclaw'));
  const kept = FILES.filter((path) => exists(join(sourceRoot, path)));
  const written = FILES.filter((path) => !kept.includes(path));
  if (scripts && !scripts.isDirectory() && written.some((path) => dirname(path) !== '.'))
    throw new CoppiceError(
      'refused',
      `${sourceRoot}/.openclaw is a link or a file, not a folder.`,
      'Move it away, and try again.',
    );

  const git = context.git.in(sourceRoot).withoutHooks();
  const [projects, settings] = await Promise.all([
    findProjects(git, sourceRoot),
    localSettings(git, sourceRoot),
  ]);
  const recipes = await withIgnoredFolders(
    context,
    git,
    projects.map((project) => ({ ...RECIPES[project.manager](project), folder: project.folder })),
  );
  const texts = [projectFileText(recipes), includeText(settings), setupText(recipes), checkText(recipes)];
  const contents = Object.fromEntries(written.map((path) => [path, texts[FILES.indexOf(path)] ?? '']));
  if (written.includes(FILES[3]) && recipes.every(({ test }) => test.length === 0))
    context.notify('warning', `No tests were found, so ${FILES[3]} checks nothing until you fill it in.`);
  if (!dryRun) {
    // The new scripts were not in use before, so they are shown before they run.
    await trustWhatWasInUse(context);
    for (const [path, text] of Object.entries(contents)) {
      fs.mkdirSync(dirname(join(sourceRoot, path)), { recursive: true });
      fs.writeFileSync(join(sourceRoot, path), text, {
        flag: 'wx',
        mode: path.endsWith('.sh') ? 0o777 : 0o666,
      });
    }
  }
  const found = projects.map(({ manager, folder }) => (folder === '.' ? manager : `${manager} in ${folder}`));
  return { repoRoot: sourceRoot, written, kept, found, contents };
}

/** True once at most, for a repository that has a lockfile and none of the files. */
export async function takeInitOffer(context: Context, { sourceRoot }: Repository): Promise<boolean> {
  const has = (path: string) => exists(join(sourceRoot, path));
  if (!LOCKFILES.some(has) || FILES.some(has) || readTrust(context.layout, sourceRoot).wasOfferedInit)
    return false;
  await changeTrust(context, sourceRoot, () => ({ wasOfferedInit: true }));
  return true;
}

/** A copy that git does not ignore would count as the worktree's work. */
async function withIgnoredFolders(
  context: Context,
  git: Git,
  recipes: FoundRecipe[],
): Promise<FoundRecipe[]> {
  const wanted = pathsOf(recipes, 'folders');
  const ignored = await ignoredFolders(git, wanted);
  const unignored = wanted.filter((folder) => !ignored.includes(folder));
  if (unignored.length > 0)
    context.notify(
      'warning',
      `Add ${someOf(unignored, 3)} to .gitignore, or what is installed there counts as work.`,
    );
  const isIgnored = ({ folder, folders = [] }: FoundRecipe) =>
    ignored.includes(join(folder, folders[0] ?? ''));
  return recipes.map((recipe) => {
    const folders = recipe.folders?.filter((path) => ignored.includes(join(recipe.folder, path)));
    return { ...recipe, folders: isIgnored(recipe) ? folders : [] };
  });
}

async function localSettings(git: Git, root: string): Promise<string[]> {
  const listing = await git.bytes([
    'ls-files',
    '-z',
    '--others',
    '--ignored',
    '--exclude-standard',
    '--directory',
  ]);
  // Git names only the folder, if all in it is ignored.
  const opened = splitAtNul(listing)
    .map(fromRaw)
    .flatMap((path) =>
      path.endsWith('/') && !WELL_KNOWN_CACHES.has(basename(path)) ? namesIn(root, path) : path,
    );
  return opened.filter(
    (path) => LOCAL_SETTINGS.test(path) && !/\p{Cc}/u.test(path) && lstat(join(root, path))?.isFile(),
  );
}

function namesIn(root: string, folder: string): string[] {
  try {
    const names = listFolder(join(root, folder));
    return names.includes('.git') ? [] : names.map((name) => folder + name);
  } catch {
    // A container's data folder is often closed to its user.
    return [];
  }
}
