import type { Context, Host } from '../engine/core/context.ts';
import { withoutGitLocation } from '../git/environment.ts';
import { Git, type GitCall } from '../git/git.ts';
import { readers } from '../git/reader.ts';
import { DebugLog } from '../store/debug-log.ts';
import type { Layout } from '../store/layout.ts';

/** The parts of a context that follow from an environment. */
export type Surroundings = Pick<Context, 'host' | 'git' | 'openReader' | 'debug'>;

/** `like` spares asking the same git for its version again. */
export function surroundingsOf(
  host: Host,
  layout: Layout,
  { longLived, like }: { longLived: boolean; like?: Git },
): Surroundings {
  const env = withoutGitLocation(host.env);
  const debug = new DebugLog(layout, env);
  const trace = isDebugging(host) ? (call: GitCall) => debug.note(describeCall(call)) : undefined;
  const git = like ? like.forEnvironment(env, { trace }) : Git.using(env, { trace });
  return { host: { ...host, env }, git, openReader: readers(git, { longLived }), debug };
}

export const isDebugging = ({ env }: Pick<Host, 'env'>) => !['', '0'].includes(env.COPPICE_DEBUG ?? '');

function describeCall({ args, cwd, code, durationMs }: GitCall): string {
  return `git ${args.join(' ')} (in ${cwd}; exit ${code ?? 'none'}; ${durationMs.toFixed(1)} ms)`;
}
