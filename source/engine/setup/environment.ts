import type { Entry } from '../../model/entry.ts';
import { cutTies, withChanges } from '../../system/checkout-ties.ts';
import { isWithin, realPath } from '../../system/files.ts';
import type { Environment } from '../../system/process.ts';
import type { Context } from '../core/context.ts';

type Worktree = Pick<Entry, 'path' | 'sourceRoot' | 'port'> & {
  /** For the setup script: every dependency folder has arrived. */
  isReused?: boolean;
};
type Surroundings = Pick<Context, 'host' | 'layout'>;

/** The whole environment of a script, check, hook, agent or shell that runs in a worktree. */
export function worktreeEnvironment(context: Surroundings, worktree: Worktree): Record<string, string> {
  return withChanges(context.host.env, environmentChanges(context, worktree));
}

/** How that differs from our own environment. Undefined unsets a variable. */
export function environmentChanges(context: Surroundings, worktree: Worktree): Environment {
  return {
    ...cutTies(context.host.env, checkoutsAround(context, worktree)),
    ...worktreeVariables(worktree),
    COPPICE_DEPENDENCIES: worktree.isReused ? 'reused' : undefined,
  };
}

/** What `cutTies` needs to know, here or in a client that starts a program itself. */
export function checkoutsAround({ host, layout }: Surroundings, worktree: Worktree) {
  // In a checkout of dotfiles, what lies under the home folder is the user's tools and not the project's.
  const source = isWithin(worktree.sourceRoot, realPath(host.home)) ? [] : [worktree.sourceRoot];
  return { others: [...source, layout.worktrees()], own: [worktree.path, layout.root] };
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
