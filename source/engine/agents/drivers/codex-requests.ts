import type { Action } from '../permissions.ts';
import type { EventReader } from './codex-events.ts';

export type CodexRequest = {
  kind?: string;
  itemId?: string;
  command?: string | null;
  cwd?: string | null;
  reason?: string | null;
  grantRoot?: string | null;
  networkApprovalContext?: { host: string } | null;
  additionalPermissions?: object | null;
  permissions?: object;
  serverName?: string;
  message?: string;
  _meta?: { codex_approval_kind?: string; tool_params?: unknown } | null;
};

/** What is asked, and how to answer it. With no action there is nothing that a yes could settle. */
type Question = { action?: Action; yes?: object; no: object };

const DECISIONS = { yes: { decision: 'accept' }, no: { decision: 'decline' } };

export function questionOf(
  method: string,
  request: CodexRequest,
  { cwd, events }: { cwd: string; events: EventReader },
): Question | undefined {
  const { grantRoot, permissions, serverName, message, _meta } = request;
  switch (method) {
    case 'item/commandExecution/requestApproval':
      return { action: commandAction(request, cwd), ...DECISIONS };
    case 'item/fileChange/requestApproval': {
      const edits = events.editsOf(request.itemId);
      const title = `Edit ${edits.join(', ') || 'files that it does not name'}`;
      const action = grantRoot ? { title: `${title}, and all under ${grantRoot}` } : { title, edits };
      return { action, ...DECISIONS };
    }
    case 'item/permissions/requestApproval':
      return {
        action: { title: `Widen its sandbox for this turn: ${JSON.stringify(permissions)}` },
        yes: { permissions, scope: 'turn' },
        no: { permissions: {}, scope: 'turn' },
      };
    case 'mcpServer/elicitation/request': {
      const title = `${serverName}: ${message} ${JSON.stringify(_meta?.tool_params ?? {})}`;
      return {
        action: _meta?.codex_approval_kind ? { title } : undefined,
        yes: { action: 'accept', content: {} },
        no: { action: 'decline', content: null },
      };
    }
    case 'item/tool/requestUserInput':
      return { no: { answers: {} } };
  }
}

function commandAction(request: CodexRequest, usualFolder: string): Action {
  const { kind = 'command', command, cwd, reason, networkApprovalContext, additionalPermissions } = request;
  const notes = [
    kind !== 'command' && kind,
    cwd && cwd !== usualFolder && `in ${cwd}`,
    networkApprovalContext && `to reach ${networkApprovalContext.host}`,
    additionalPermissions && `with ${JSON.stringify(additionalPermissions)}`,
  ].filter(Boolean);
  const title = command ?? reason ?? 'A command';
  return notes.length > 0
    ? { title: `${title} (${notes.join(', ')})` }
    : { title, command: command ?? undefined };
}
