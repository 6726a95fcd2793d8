import type { SessionRow, TranscriptItem } from '../model/session.ts';
import { printable, printableOutput } from '../model/text.ts';
import { worktreeReference } from './arguments.ts';
import { describeRequest, nameOf, whileAnswering } from './ask.ts';
import { EXIT, type Handler, usageError } from './command.ts';
import { EXIT_CODES } from './session-arguments.ts';

const PAGE_BYTES = 4 * 1024 * 1024;

export const send: Handler = async (invocation) => {
  const {
    args: [reference, message = ''],
    call,
    connect,
  } = invocation;
  const key = worktreeReference(reference);
  const take = () => call('sessions.send', { key, message, wait: true });
  const canAnswer = invocation.isAtTerminal() && !(await connect()).obstacle('sessions.wait');
  const session = canAnswer ? await call('sessions.wait', { key, timeoutSeconds: 0 }) : undefined;
  const json = await (session ? whileAnswering(invocation, (row) => row.key === session.key, take) : take());
  return { json, text: () => printable(json.reason ?? ''), exitCode: EXIT_CODES[json.exit ?? 'success'] };
};

export const wait: Handler = async ({ args: [key], flags: { timeout }, call }) => {
  if (timeout !== undefined && !/^\d{1,9}(\.\d+)?$/.test(timeout))
    throw usageError(`--timeout must be a number of seconds, not "${timeout}".`, 'wait');
  const timeoutSeconds = timeout === undefined ? undefined : Number(timeout);
  const json = await call('sessions.wait', { key: worktreeReference(key), timeoutSeconds });
  const text = () =>
    json.timedOut ? printable(`${nameOf(json)} is still at work after ${timeout} s.`) : describeState(json);
  return { json, text, exitCode: json.timedOut ? EXIT.failed : exitCodeOf(json) };
};

export const exitCodeOf = ({ state }: SessionRow) =>
  state === 'idle' ? EXIT.done : state === 'waiting' ? EXIT.kept : EXIT.failed;

export function describeState(row: SessionRow): string {
  const { state, reason, permission } = row;
  const name = nameOf(row);
  if (permission)
    return `${describeRequest(row, permission)}\n${printable(`Answer with "coppice session answer ${name} allow", or deny.`)}`;
  if (state === 'waiting')
    return printable(
      `${name} is waiting for you${reason ? `: ${reason}` : '.'}\n"coppice attach ${name}" shows it.`,
    );
  const verb = state === 'failed' ? 'has' : state === 'stopped' || state === 'interrupted' ? 'was' : 'is';
  return printable(`${name} ${verb} ${state}${reason ? `: ${reason}` : '.'}`);
}

export const answer: Handler = async ({ args: [key, optionId = ''], call }) => {
  const json = await call('sessions.answer', { key: worktreeReference(key), optionId });
  return { json, text: () => printable(`Answered "${json.optionId}" to: ${json.title}`) };
};

export const log: Handler = async ({ args: [reference], call, connect }) => {
  // The first release's gateway gives all that it has, in one answer.
  const maxBytes = (await connect()).obstacle('sessions.wait') ? undefined : PAGE_BYTES;
  let page = await call('sessions.transcript', { key: worktreeReference(reference), maxBytes });
  const pages = [page.items];
  while (page.earlier !== undefined) {
    page = await call('sessions.transcript', { key: page.key, before: page.earlier });
    pages.push(page.items);
  }
  const json = { key: page.key, items: pages.reverse().flat() };
  return { json, text: () => describeTranscript(json.items) };
};

function describeTranscript(items: readonly TranscriptItem[]): string {
  const pieces = items.map(({ role, text, runId }, index) => {
    const previous = items[index - 1];
    if (previous?.role === role && previous.runId === runId) return text;
    return `${!previous || previous.text.endsWith('\n') ? '' : '\n'}[${role}]\n${text}`;
  });
  return printableOutput(pieces.join(''));
}

export const stop: Handler = async ({ args: [key], call }) => {
  const json = await call('sessions.stop', { key: worktreeReference(key) });
  return { json, text: () => (json.stopped ? 'Stopped. Its work is kept.' : 'It was not running.') };
};
