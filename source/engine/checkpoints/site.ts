import { linkedGitDir } from '../../git/admin-folder.ts';
import type { Git } from '../../git/git.ts';
import type { Entry } from '../../model/entry.ts';
import type { Context } from '../core/context.ts';
import type { Side } from './state.ts';

/** A checkout, and git in it with no hooks. */
export type Site = { side: Side; root: string; gitDir: string; git: Git };

export function siteOf(context: Context, entry: Entry, side: Side): Site {
  const [root, gitDir] =
    side === 'worktree'
      ? [entry.path, entry.adminDir]
      : [entry.sourceRoot, linkedGitDir(entry.sourceRoot) ?? entry.commonDir];
  return { side, root, gitDir, git: context.git.withoutHooks().at(gitDir, root) };
}
