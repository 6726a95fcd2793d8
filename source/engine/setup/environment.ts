import type { Entry } from '../../model/entry.ts';
import { cutTies, withChanges } from '../../system/checkout-ties.ts';
import { isWithin, realPath } from '../../system/files.ts';
import type { Environment } from '../../system/process.ts';
import type { Context } from '../core/context.ts';

type Worktree = Pick<Entry, 'path' | 'sourceRoot' | 'port'>;
type Surroundings = Pick<Context, 'host' | 'layout'>;

/** The whole environment of a script, check, hook, agent or shell that runs in a worktree. */
export function worktreeEnvironment(context: Surroundings, worktree: Worktree): Record<string, string> {
  return withChanges(context.host.env, environmentChanges(context, worktree));
}

/** How that differs from our own environment. Undefined unsets a variable. */
export function environmentChanges({ host, layout }: Surroundings, worktree: Worktree): Environment {
  // In a checkout of dotfiles, what lies under the home folder is the user's tools and not the project's.
  const source = isWithin(worktree.sourceRoot, realPath(host.home)) ? [] : [worktree.sourceRoot];
  const checkouts = { others: [...source, layout.worktrees()], own: [worktree.path, layout.root] };
  return { ...cutTies(host.env, checkouts), ...worktreeVariables(worktree) };
}

/** What scripts, agents and shells are told about their worktree. */
export function worktreeVariables(worktree: Worktree): Record<string, string> {
  return {
    PWD: worktree.path,
    OPENCLAW_SOURCE_TREE_PATH: worktree.sourceRoot,
    OPENCLAW_WORKTREE_PATH: worktree.path,
    COPPICE_PORT: String(worktree.port),
  };
}
