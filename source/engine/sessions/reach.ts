import { CoppiceError } from '../../model/errors.ts';
import { isLiveSession, type PermissionLevel, permissionLevel, type Session } from '../../model/session.ts';
import { realPath } from '../../system/files.ts';
import { loadAgent } from '../agents/agent.ts';
import type { Context } from '../core/context.ts';

// Without `operator.admin`, work goes only to a configured agent, in its own workspace, with its own permissions.
// That holds wherever work can be asked for: now, or for someone else to start later.

type Work = { agentId?: string; folder?: string; permissions?: PermissionLevel };

export const needsAdmin = (hint: string) =>
  new CoppiceError('forbidden', 'missing scope: operator.admin', hint);

export function expectWithinReach(context: Context, { agentId, folder, permissions }: Work): void {
  if (context.trusted || (folder === undefined && permissions === undefined)) return;
  const agent = loadAgent(context, { id: agentId });
  if (folder !== undefined && (!agent.workspace || realPath(folder) !== realPath(agent.workspace)))
    throw needsAdmin("This token reaches only an agent's own workspace, as set in its agent.toml.");
  if (permissions !== undefined && rankOf(permissions) > rankOf(agent.permissions ?? 'edits'))
    throw needsAdmin(`This token cannot give an agent the permissions "${permissions}".`);
}

export function expectPromptable(context: Context, session: Session): void {
  const { command, agentId, permissions } = session;
  if (isLiveSession(session) && !context.trusted)
    throw needsAdmin('A message to this session would be typed into its terminal.');
  if (command && !context.trusted) throw needsAdmin('A message to this session would run its command again.');
  expectWithinReach(context, { agentId, permissions });
}

const rankOf = (level: PermissionLevel) => permissionLevel.options.indexOf(level);
