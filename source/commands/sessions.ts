import { basename } from 'node:path';
import type { RunExit, RunResult, TranscriptItem } from '../model/session.ts';
import { formatSpan, harmless, harmlessOutput } from '../model/text.ts';
import { absoluteIfGiven, shellFolder } from './arguments.ts';
import { columns } from './columns.ts';
import { EXIT, type Handler, type Invocation, usageError } from './command.ts';

const EXIT_CODES: Record<RunExit, number> = {
  success: EXIT.done,
  error: EXIT.failed,
  retry: EXIT.failed,
  'keep-alive': EXIT.kept,
};

const foldersOf = ({ flags, host }: Invocation) => ({
  cwd: absoluteIfGiven(flags.repo),
  fallbackCwd: shellFolder(host.env),
});

export const run: Handler = async (invocation) => {
  const {
    args: [prompt],
    rest: command,
    flags,
    call,
  } = invocation;
  if ((prompt === undefined) === (command === undefined) || command?.length === 0) {
    throw usageError('"coppice run" needs either a PROMPT or, after --, a COMMAND.', 'run');
  }
  const { agent: agentId, merge, cleanup } = flags;
  const json = await call('sessions.run', {
    ...foldersOf(invocation),
    prompt,
    command,
    agentId,
    merge,
    cleanup,
    baseRef: flags['base-ref'],
  });
  const needsPerson = json.outcome === 'conflicts' || json.outcome === 'check-failed' || json.refused;
  return {
    json,
    text: () => harmless(describeRun(json)),
    exitCode: needsPerson ? EXIT.kept : EXIT_CODES[json.exit],
  };
};

function describeRun({ outcome, worktree, reason, into }: RunResult): string {
  if (!worktree) return reason ?? 'Done, in the source checkout.';
  const { name, path } = worktree;
  const ending =
    outcome === 'merged'
      ? `Merged ${name} into ${into}. "coppice undo ${name}" takes it back.`
      : outcome === 'cleaned'
        ? `Removed ${name}. "coppice restore ${name}" brings it back.`
        : `Kept ${name} at ${path}`;
  return reason ? `${reason}\n${ending}` : ending;
}

export const create: Handler = async (invocation) => {
  const { agent: agentId, name: worktreeName, 'base-ref': worktreeBaseRef } = invocation.flags;
  const json = await invocation.call('sessions.create', {
    ...foldersOf(invocation),
    agentId,
    worktree: true,
    worktreeName,
    worktreeBaseRef,
  });
  return { json, text: () => harmless([json.key, json.worktree?.path].filter(Boolean).join('\n')) };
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
      rows.length > 0 ? columns([header, ...rows]) : 'No sessions. "coppice session create" begins one.',
  };
};

export const send: Handler = async ({ args: [key = '', message = ''], call }) => {
  const json = await call('sessions.send', { key, message, wait: true });
  return { json, text: () => harmless(json.reason ?? ''), exitCode: EXIT_CODES[json.exit ?? 'success'] };
};

export const log: Handler = async ({ args: [key = ''], call }) => {
  const json = await call('sessions.transcript', { key });
  return { json, text: () => describeTranscript(json.items) };
};

function describeTranscript(items: readonly TranscriptItem[]): string {
  const pieces = items.map(({ role, text, runId }, index) => {
    const previous = items[index - 1];
    if (previous?.role === role && previous.runId === runId) return text;
    return `${!previous || previous.text.endsWith('\n') ? '' : '\n'}[${role}]\n${text}`;
  });
  return harmlessOutput(pieces.join(''));
}

export const stop: Handler = async ({ args: [key = ''], call }) => {
  const json = await call('sessions.stop', { key });
  return { json, text: () => (json.stopped ? 'Stopped. Its work is kept.' : 'It was not running.') };
};

export const remove: Handler = async ({ args: [key = ''], call }) => {
  const json = await call('sessions.delete', { key });
  const kept = json.worktreePreserved && ` Its worktree stays at ${json.worktreePreserved.path}`;
  return { json, text: () => harmless(`Deleted the session.${kept ?? ''}`) };
};
