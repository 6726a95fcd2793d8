import type { Entry } from '../../model/entry.ts';
import { cutTies, withChanges } from '../../system/checkout-ties.ts';
import { isWithin, realPath } from '../../system/files.ts';
import type { Environment } from '../../system/process.ts';
import type { Context } from '../context.ts';

type Place = Pick<Entry, 'path' | 'sourceRoot' | 'port'>;
type Surroundings = Pick<Context, 'host' | 'layout'>;

/** The whole environment of a script, check, hook, agent or shell that runs in a worktree. */
export function worktreeEnvironment(context: Surroundings, place: Place): Record<string, string> {
  return withChanges(context.host.env, environmentChanges(context, place));
}

/** How that differs from our own environment. Undefined unsets a variable. */
export function environmentChanges({ host, layout }: Surroundings, place: Place): Environment {
  // In a checkout of dotfiles, what lies under the home folder is the user's tools and not the project's.
  const source = isWithin(place.sourceRoot, realPath(host.home)) ? [] : [place.sourceRoot];
  const checkouts = { others: [...source, layout.worktrees()], own: [place.path, layout.root] };
  return { ...cutTies(host.env, checkouts), ...worktreeVariables(place) };
}

/** What scripts, agents and shells are told about their worktree. */
export function worktreeVariables(place: Place): Record<string, string> {
  return {
    PWD: place.path,
    OPENCLAW_SOURCE_TREE_PATH: place.sourceRoot,
    OPENCLAW_WORKTREE_PATH: place.path,
    COPPICE_PORT: String(place.port),
  };
}
