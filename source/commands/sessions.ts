import { basename } from 'node:path';
import { formatSpan, printable } from '../model/text.ts';
import { worktreeReference } from './arguments.ts';
import { columns } from './columns.ts';
import type { Handler } from './command.ts';
import { creationOf } from './session-arguments.ts';

export const create: Handler = async (invocation) => {
  const json = await invocation.call('sessions.create', creationOf(invocation));
  return { json, text: () => printable([json.key, json.worktree?.path].filter(Boolean).join('\n')) };
};

export const list: Handler = async ({ call, host }) => {
  const json = await call('sessions.list', {});
  const rows = json.sessions.map(({ sessionId, agentId, state, updatedAt, worktree, label }) => [
    sessionId.slice(0, 8),
    agentId,
    state,
    formatSpan(host.now() - updatedAt),
    basename(worktree?.path ?? ''),
    label ?? '',
  ]);
  const header = ['KEY', 'AGENT', 'STATE', 'IDLE', 'WORKTREE', 'LABEL'];
  return {
    json,
    text: () =>
      rows.length > 0 ? columns([header, ...rows]) : 'No sessions. "coppice new PROMPT" begins one.',
  };
};

export const rename: Handler = async ({ args: [key, label = ''], call }) => {
  const json = await call('sessions.rename', { key: worktreeReference(key), label });
  return { json, text: () => printable(`The session is now called "${json.label}".`) };
};

export const remove: Handler = async ({ args: [key], call }) => {
  const json = await call('sessions.delete', { key: worktreeReference(key) });
  const kept = json.worktreePreserved && ` Its worktree stays at ${json.worktreePreserved.path}`;
  return { json, text: () => printable(`Deleted the session.${kept ?? ''}`) };
};
