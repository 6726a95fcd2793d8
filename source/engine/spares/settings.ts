import { createHash } from 'node:crypto';
import { outsideAttributes } from '../../git/conversion.ts';
import type { Repository } from '../../git/repository.ts';
import type { Host } from '../core/context.ts';

/** Changes whenever a checkout of one commit might come out differently. */
export function checkoutSettings(host: Host, repository: Repository): string {
  const settings = repository.config.entries.filter(([key]) =>
    /^(core|filter|index|feature|attr|extensions)\./.test(key),
  );
  return createHash('sha256')
    .update(JSON.stringify([settings, outsideAttributes(host, repository), host.umask]))
    .digest('hex');
}

/** Why no spare could match a cold checkout of this repository. */
export function whyNoSpare({ config }: Repository): string | undefined {
  if (config.isTrue('core.sparsecheckout')) return 'it has a sparse checkout';
  if (config.isTrue('core.splitindex')) return 'it uses a split index';
  if (config.isTrue('core.ignorestat')) return 'it sets core.ignoreStat';
  const isPerWorktree = ([key]: [string, string]) => /^includeif\.(onbranch:|.*\/worktrees\/)/.test(key);
  return config.entries.some(isPerWorktree) ? 'its git settings depend on the branch or worktree' : undefined;
}
