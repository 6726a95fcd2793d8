import { createHash } from 'node:crypto';
import { basename, dirname, join, resolve } from 'node:path';
import { CoppiceError } from '../model/errors.ts';
import { lstat, readText, realPath } from '../system/files.ts';
import { adminDirsOf, linkedCheckout } from './admin-folder.ts';
import type { GitConfig } from './config.ts';
import { discover } from './discover.ts';
import type { Git } from './git.ts';
import { usesReftable } from './reflog.ts';
import { currentBranch } from './refs.ts';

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
  const { config, common, gitDir, hooksDir, checkout } = await discover(anyGit, folder);
  const commonDir = realPath(common);
  const main = checkout && gitDir === common ? checkout : mainCheckoutOf(commonDir, config);
  const origin = config.get('remote.origin.url') ?? '';
  return {
    root: main ?? commonDir,
    commonDir,
    fingerprint: createHash('sha256').update(`${commonDir}\n${origin}`).digest('hex').slice(0, 16),
    sourceRoot: main ?? checkout ?? (await checkoutOfHead(anyGit, commonDir)) ?? commonDir,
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
async function checkoutOfHead(git: Git, commonDir: string): Promise<string | undefined> {
  const headOf = async (gitDir: string) =>
    usesReftable(commonDir) ? currentBranch(git.at(gitDir)) : readText(join(gitDir, 'HEAD'));
  const head = await headOf(commonDir);
  for (const adminDir of adminDirsOf(commonDir)) {
    const path = linkedCheckout(adminDir);
    if (head && path && lstat(path) && (await headOf(adminDir)) === head) return path;
  }
  return undefined;
}

export async function isShallow(git: Git): Promise<boolean> {
  return (await git.text(['rev-parse', '--is-shallow-repository'])) === 'true';
}
