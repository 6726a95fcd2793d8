import { join } from 'node:path';
import { configuredHooks, mayHaveHook, relativeHooksPath } from '../../git/checkout-hooks.ts';
import type { GitConfig } from '../../git/config.ts';
import { ignoredAmong } from '../../git/index-file.ts';
import type { Repository } from '../../git/repository.ts';
import { type Entry, whyNoHooks } from '../../model/entry.ts';
import { hasCode, messageOf } from '../../model/errors.ts';
import { someOf } from '../../model/text.ts';
import { isExecutable, listFolder, lstat } from '../../system/files.ts';
import { onDisk, prefixesOf, type RawPath, toRaw } from '../../system/raw-path.ts';
import { walk } from '../../system/trees.ts';
import { gitIn } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { copyAndRemember } from './provision.ts';
import { runInWorktree, runNamed } from './scripts.ts';

/** The hooks that git runs in a checkout, as opposed to a server. */
const HOOK_NAME =
  /^(pre-|post-|prepare-)?(applypatch|commit|merge|rebase|checkout|push|rewrite)(-msg|-commit)?$/;

/** Runs the hooks that `git worktree add` would, in its order. As there, the checkout stays if one fails. */
export async function runPostCheckout(
  context: Context,
  entry: Entry,
  repository: Repository,
  commit: string,
) {
  const { hooksDir, config } = repository;
  if (!mayHaveHook(hooksDir, config, 'post-checkout')) return;
  if (entry.untrusted) return context.notify('info', `Skipped the post-checkout hook: ${whyNoHooks(entry)}.`);
  if (!context.trusted || entry.confined) {
    const cause = entry.confined
      ? "its base is a sandboxed agent's work"
      : 'it needs the scope operator.admin';
    return context.notify('info', `Skipped the post-checkout hook: ${cause}.`);
  }
  const args = ['0'.repeat(commit.length), commit, '1'];
  const warn = (error: unknown) => {
    if (hasCode(error, 'interrupted') || context.signal?.aborted) throw error;
    context.notify('warning', `A post-checkout hook failed, and the create goes on: ${messageOf(error)}`);
  };
  for (const { name, command } of await configuredHooks(gitIn(context, entry), config, 'post-checkout')) {
    const shell = { program: '/bin/sh', args: ['-c', `${command} "$@"`, command, ...args] };
    await runNamed(context, entry, `hook.${name}`, shell).catch(warn);
  }
  const file = join(hooksDir, 'post-checkout');
  if (isExecutable(file)) await runInWorktree(context, entry, file, args).catch(warn);
}

/**
 * Git looks for a relative `core.hooksPath` in each checkout, and runs nothing if it is not there. So what a tool
 * such as husky generated in the source is copied, unless the setup script has generated it here.
 */
export async function provideHooks(context: Context, entry: Entry, config: GitConfig): Promise<void> {
  const folder = relativeHooksPath(config);
  if (folder === undefined || entry.untrusted) return;
  await copyAndRemember(context, entry, await generatedFiles(context, entry.sourceRoot, toRaw(folder)));
  const runsIn = (root: string, name: string) => isExecutable(join(root, folder, name));
  const missing = listFolder(join(entry.sourceRoot, folder)).filter(
    (name) => HOOK_NAME.test(name) && runsIn(entry.sourceRoot, name) && !runsIn(entry.path, name),
  );
  if (missing.length === 0) return;
  context.notify(
    'warning',
    `These git hooks will not run in the worktree: ${someOf(missing)}. core.hooksPath is "${folder}", where ` +
      'only the source checkout has them. Commit them, or make core.hooksPath absolute.',
  );
}

async function generatedFiles(context: Context, sourceRoot: string, folder: RawPath): Promise<RawPath[]> {
  const isInCheckout = !/^(\.|\.\.|\.git)(\/|$)/.test(folder);
  if (!isInCheckout || !prefixesOf(folder).every((step) => lstat(onDisk(sourceRoot, step))?.isDirectory()))
    return [];
  const found: RawPath[] = [];
  await walk(
    sourceRoot,
    (path, item) => {
      if (item.isFile() || item.isSymbolicLink()) found.push(path);
      return item.name !== '.git';
    },
    folder,
  );
  return ignoredAmong(context.git.in(sourceRoot), found);
}
