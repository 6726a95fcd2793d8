import { basename } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, messageOf } from '../model/errors.ts';
import type { PermissionRequest, SessionRow } from '../model/session.ts';
import { printable, printableLine } from '../model/text.ts';
import type { Invocation } from './command.ts';
import { tell } from './output.ts';

/** What arrives this soon after a request was not typed in answer to it. */
const TYPE_AHEAD_MS = 400;

type Open = { id: string; withdrawal: AbortController };

/** While `work` goes on, puts the requests of the sessions that `isMine` to the person at this terminal. */
export async function whileAnswering<Result>(
  invocation: Invocation,
  isMine: (row: SessionRow) => boolean,
  work: () => Promise<Result>,
): Promise<Result> {
  const client = await invocation.connect();
  if (client.obstacle('sessions.answer')) return work();
  let open: Open | undefined;
  let isOver = false;
  let looking = Promise.resolve();
  const look = async () => {
    const waiting = (await client.call('sessions.list', {})).sessions.filter(
      (row) => row.permission && isMine(row),
    );
    if (isOver || (open && waiting.some(({ permission }) => permission?.id === open?.id))) return;
    open?.withdrawal.abort();
    const row = waiting.at(-1);
    open = row?.permission && { id: row.permission.id, withdrawal: new AbortController() };
    if (open && row?.permission) void ask(invocation, row, row.permission, open.withdrawal.signal);
  };
  const lookNext = () => {
    // A lost gateway fails `work` too, which says so.
    looking = looking.then(look).catch(() => {});
  };
  const unsubscribe = client.subscribe(({ event }) => event === 'sessions.changed' && lookNext());
  lookNext();
  try {
    return await work();
  } finally {
    isOver = true;
    unsubscribe();
    open?.withdrawal.abort();
  }
}

export const nameOf = ({ worktree, key }: SessionRow) => (worktree ? basename(worktree.path) : key);

export function describeRequest(row: SessionRow, { title }: PermissionRequest): string {
  return `${printableLine(`${row.agentId} in ${nameOf(row)} asks:`)}\n${printable(title).replace(/^/gm, '  │ ')}`;
}

async function ask(
  invocation: Invocation,
  row: SessionRow,
  request: PermissionRequest,
  withdrawn: AbortSignal,
) {
  const others = request.options.filter(({ kind }) => kind.endsWith('_always'));
  const choices = ['allow', 'deny', ...others.map(({ id, name }) => printableLine(`${id} (${name})`))];
  const question = `Type ${choices.join(' or ')}, then Enter: `;
  invocation.notify({ kind: 'info', text: describeRequest(row, request) });
  try {
    await dropTypeAhead(withdrawn);
    tell(question);
    const lines = createInterface({ input: process.stdin, signal: withdrawn });
    for await (const line of lines) {
      const optionId = optionFor(line.trim(), others);
      if (optionId === undefined) tell(question);
      else return void (await invocation.call('sessions.answer', { requestId: request.id, optionId }));
    }
    // The input has ended, so nobody here can ever answer.
    if (!withdrawn.aborted)
      await invocation.call('sessions.answer', { requestId: request.id, optionId: 'deny' });
    else tell('\nThat was answered elsewhere, or withdrawn.\n');
  } catch (error) {
    if (!withdrawn.aborted && !hasCode(error, 'not-found'))
      invocation.notify({ kind: 'warning', text: messageOf(error) });
  } finally {
    process.stdin.pause();
  }
}

/** One letter is enough to refuse, and never to allow. */
function optionFor(typed: string, others: PermissionRequest['options']): string | undefined {
  if (/^(allow|yes)$/i.test(typed)) return 'allow';
  if (/^(deny|no|n|d)$/i.test(typed)) return 'deny';
  return others.find(({ id }) => id === typed && id.length > 1)?.id;
}

/** Raw mode hands over a half-typed line too. */
export async function dropTypeAhead(signal: AbortSignal): Promise<void> {
  const onData = (keys: Buffer) => keys.includes('\x03') && process.kill(process.pid, 'SIGINT');
  process.stdin.setRawMode(true).on('data', onData).resume();
  try {
    await sleep(TYPE_AHEAD_MS, undefined, { signal });
  } finally {
    process.stdin.setRawMode(false).off('data', onData);
  }
}
