import { permissionLevel, type RunExit } from '../model/session.ts';
import { absoluteIfGiven, oneOf, shellFolder } from './arguments.ts';
import { EXIT, type Invocation } from './command.ts';
import type { Flags } from './flags.ts';

export const EXIT_CODES: Record<RunExit, number> = {
  success: EXIT.done,
  error: EXIT.failed,
  retry: EXIT.failed,
  'keep-alive': EXIT.kept,
};

export const foldersOf = ({ flags, host }: Invocation) => ({
  cwd: absoluteIfGiven(flags.repo),
  fallbackCwd: shellFolder(host.env),
});

export const permissionsOf = ({ permissions }: Flags) =>
  permissions === undefined ? undefined : oneOf('--permissions', permissions, permissionLevel.options);

/** For `sessions.create`. */
export function creationOf(invocation: Invocation) {
  const { flags } = invocation;
  return {
    ...foldersOf(invocation),
    agentId: flags.agent,
    worktree: true,
    worktreeName: flags.name,
    worktreeBranch: flags.branch,
    takeChanges: flags['take-changes'],
    worktreeBaseRef: flags['base-ref'],
    permissions: permissionsOf(flags),
  };
}
