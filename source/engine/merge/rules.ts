import { join, resolve } from 'node:path';
import { mayHaveHook, relativeHooksPath } from '../../git/checkout-hooks.ts';
import { type GitConfig, readConfig } from '../../git/config.ts';
import { hooksFolder } from '../../git/merge.ts';
import { type Entry, whyNoHooks } from '../../model/entry.ts';
import { exists } from '../../system/files.ts';
import type { Context } from '../core/context.ts';

/** What governs a commit or a merge in the source checkout, and so those that we make. */
export type Rules = {
  config: GitConfig;
  /** The source checkout, unless there is none. */
  source: string | undefined;
  /** The config with which git finds those same hooks from any other checkout. */
  hooksConfig: Record<string, string>;
  /** Those of `events` that have a hook. If hooks may not run, it says so and returns none. */
  hooksFor(...events: string[]): string[];
};

export async function readRules(context: Context, entry: Entry): Promise<Rules> {
  const source = exists(join(entry.sourceRoot, '.git')) ? entry.sourceRoot : undefined;
  // The context's own git may have hooks off, which would hide them.
  const git = context.git.forEnvironment(context.host.env).in(source ?? entry.commonDir);
  const config = await readConfig(git);
  const relative = relativeHooksPath(config);
  const findFolder = async () => {
    if (relative === undefined)
      return config.get('core.hookspath') ? hooksFolder(git) : join(entry.commonDir, 'hooks');
    // A generated folder, such as husky's, may be in only one of the two.
    return [source, entry.path].flatMap((root) => (root ? resolve(root, relative) : [])).find(exists);
  };
  const folder = await findFolder();
  const obstacle = whyNoHooks(entry) ?? (!context.trusted && 'hooks need the scope operator.admin');
  const hooksFor = (...events: string[]) => {
    const found = events.filter((event) => mayHaveHook(folder ?? entry.commonDir, config, event));
    if (!obstacle || found.length === 0) return found;
    context.notify('warning', `These git hooks did not run: ${found.join(', ')} (${obstacle}).`);
    return [];
  };
  const hooksConfig: Rules['hooksConfig'] =
    relative && folder && !obstacle ? { 'core.hooksPath': folder } : {};
  return { config, source, hooksConfig, hooksFor };
}
