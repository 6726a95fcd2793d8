import { createHash } from 'node:crypto';
import { basename, dirname, join, resolve } from 'node:path';
import { CoppiceError } from '../model/errors.ts';
import { lstat, readText, realPath } from '../system/files.ts';
import { adminDirsOf, linkedCheckout } from './admin-folder.ts';
import { type GitConfig, readConfig } from './config.ts';
import type { Git } from './git.ts';
import { usesReftable } from './reflog.ts';

export type Repository = {
  /** The main checkout, or the bare repository. */
  root: string;
  commonDir: string;
  fingerprint: string;
  /** Where scripts and included files come from. */
  sourceRoot: string;
  /** The checkout that was asked about, which may be a linked one, and its own git folder. */
  checkout: string | undefined;
  gitDir: string;
  hooksDir: string;
  config: GitConfig;
};

export async function findRepository(anyGit: Git, folder: string): Promise<Repository> {
  if (!lstat(realPath(folder))?.isDirectory()) {
    throw new CoppiceError('not-a-repository', `${folder} is not a git repository: there is no such folder.`);
  }
  const git = anyGit.in(folder);
  const questions = ['--git-common-dir', '--git-dir', '--git-path', 'hooks', '--show-toplevel'];
  // The last question fails in a bare repository, after the others have been answered.
  const [answer, config] = await Promise.all([
    git.attempt(['rev-parse', '--path-format=absolute', ...questions]),
    readConfig(git),
  ]);
  const [common, gitDir, hooksDir, checkout] = answer.stdout.toString().split('\n').filter(Boolean);
  if (!common || !gitDir || !hooksDir) {
    const cause = /not a git repository \(or any/.test(answer.stderr) ? '.' : `: ${answer.stderr.trim()}`;
    throw new CoppiceError('not-a-repository', `${folder} is not in a git repository${cause}`);
  }
  const commonDir = realPath(common);
  const main = checkout && gitDir === common ? checkout : mainCheckoutOf(commonDir, config);
  const origin = config.get('remote.origin.url') ?? '';
  return {
    root: main ?? commonDir,
    commonDir,
    fingerprint: createHash('sha256').update(`${commonDir}\n${origin}`).digest('hex').slice(0, 16),
    sourceRoot: main ?? checkout ?? checkoutOfHead(commonDir) ?? commonDir,
    checkout,
    gitDir: realPath(gitDir),
    hooksDir,
    config,
  };
}

function mainCheckoutOf(commonDir: string, config: GitConfig): string | undefined {
  if (config.isTrue('core.bare')) return undefined;
  // A submodule's repository lies inside its parent's, and names its checkout.
  const named = config.get('core.worktree');
  if (named) return resolve(commonDir, named);
  return basename(commonDir) === '.git' ? dirname(commonDir) : undefined;
}

/** In a bare layout, the worktree of the default branch plays the part of the main checkout. */
function checkoutOfHead(commonDir: string): string | undefined {
  if (usesReftable(commonDir)) return undefined;
  const head = readText(join(commonDir, 'HEAD'));
  return adminDirsOf(commonDir)
    .filter((adminDir) => readText(join(adminDir, 'HEAD')) === head)
    .map(linkedCheckout)
    .find((path) => path && lstat(path));
}

export async function isShallow(git: Git): Promise<boolean> {
  return (await git.text(['rev-parse', '--is-shallow-repository'])) === 'true';
}
