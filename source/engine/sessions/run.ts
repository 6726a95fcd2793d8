import { CoppiceError } from '../../model/errors.ts';
import { pickRunName, runBranchPrefix } from '../../model/run-names.ts';
import type { PermissionLevel, RunResult } from '../../model/session.ts';
import { loadAgent } from '../agents/agent.ts';
import type { Context } from '../core/context.ts';
import type { LimitCheck } from '../core/reserve.ts';
import { chooseFolder, createSessionWithFreeName } from './create.ts';
import { takeTurn } from './turn.ts';

export type RunRequest = {
  prompt?: string;
  command?: string[];
  agentId?: string;
  cwd?: string;
  fallbackCwd?: string;
  baseRef?: string;
  merge?: boolean;
  cleanup?: boolean;
  permissions?: PermissionLevel;
  /** Lets the caller find the run's session while it goes on. */
  runId?: string;
};

/** Create, execute, inspect, then merge or clean up: a session of one turn. */
export async function runOnce(context: Context, request: RunRequest): Promise<RunResult> {
  const { prompt = '', command, baseRef, permissions, runId } = request;
  const agent = loadAgent(context, { id: request.agentId, command });
  const session = await createSessionWithFreeName(
    context,
    {
      agent,
      command,
      baseRef,
      folder: chooseFolder(agent, request),
      permissions,
      oneOff: true,
      checkLimits: withinLimits(context, agent.id),
    },
    () => pickRunName(agent.id, Math.random),
  );
  if (session.worktree) context.notify('info', `Running ${agent.id} in ${session.worktree.path}`);
  else
    context.notify(
      'warning',
      `${agent.id} has worktree_enabled = false: it runs in ${session.workspace}, and nothing is merged or removed.`,
    );
  const settings = { autoMerge: request.merge ?? agent.autoMerge, cleanup: request.cleanup ?? agent.cleanup };
  return takeTurn(context, session, { prompt, runId, settings, watched: true });
}

function withinLimits({ config: { runs } }: Context, agentId: string): LimitCheck {
  const limits = [
    {
      prefix: runBranchPrefix(agentId),
      most: runs.max_per_agent,
      whose: `of the agent "${agentId}"`,
      key: 'max_per_agent',
    },
    { prefix: 'wt/', most: runs.max_total, whose: 'in all', key: 'max_total' },
  ];
  return (present) => {
    const reached = limits.find(
      ({ prefix, most }) => present.filter(({ branch }) => branch.startsWith(prefix)).length >= most,
    );
    if (!reached) return;
    const message = `The limit of ${reached.most} live run worktrees ${reached.whose} has been reached.`;
    throw new CoppiceError(
      'limit',
      message,
      `Merge or remove one, or raise runs.${reached.key} in config.toml.`,
    );
  };
}
