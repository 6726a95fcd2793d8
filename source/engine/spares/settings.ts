import { createHash } from 'node:crypto';
import { join, resolve } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import { readText } from '../../system/files.ts';
import type { Host } from '../context.ts';

/** Changes whenever a checkout of one commit might come out differently. */
export function checkoutSettings(
  { env, home, umask }: Host,
  { config, commonDir, root }: Repository,
): string {
  const settings = config.entries.filter(([key]) =>
    /^(core|filter|index|feature|attr|extensions)\./.test(key),
  );
  const usersFile = config.get('core.attributesfile')?.replace(/^~(?=\/)/, () => home);
  const attributes = [
    join(commonDir, 'info/attributes'),
    resolve(root, usersFile ?? join(env.XDG_CONFIG_HOME || join(home, '.config'), 'git/attributes')),
    '/etc/gitattributes',
  ].map((path) => readText(path));
  return createHash('sha256')
    .update(JSON.stringify([settings, attributes, umask, env.GIT_ATTR_SOURCE]))
    .digest('hex');
}

/** Why no spare could match a cold checkout of this repository. */
export function whyNoSpare({ config }: Repository): string | undefined {
  if (config.isTrue('core.sparsecheckout')) return 'it has a sparse checkout';
  if (config.isTrue('core.splitindex')) return 'it uses a split index';
  const isPerWorktree = ([key]: [string, string]) => /^includeif\.(onbranch:|.*\/worktrees\/)/.test(key);
  return config.entries.some(isPerWorktree) ? 'its git settings depend on the branch or worktree' : undefined;
}
