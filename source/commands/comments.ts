import { isAbsolute, normalize, relative } from 'node:path';
import { type Comment, fileAndLines } from '../model/review.ts';
import { count, printable, printableLine } from '../model/text.ts';
import { exists, isWithin } from '../system/files.ts';
import { currentFolder, worktreeReference } from './arguments.ts';
import { whileAnswering } from './ask.ts';
import { type Handler, usageError } from './command.ts';
import { EXIT_CODES } from './session-arguments.ts';

const PLACE = /^(.+):([1-9]\d{0,8})(?:-([1-9]\d{0,8}))?$/s;

export const add: Handler = async ({ args: [reference, place = '', text = ''], call }) => {
  const [, given, first, last = first] = PLACE.exec(place) ?? [];
  const [line, endLine] = [Number(first), Number(last)];
  if (!given || endLine < line)
    throw usageError(
      `The place must be FILE:LINE or FILE:LINE-LINE, with lines from 1, not "${place}".`,
      'comment add',
    );
  const { id, name, path } = await call('worktrees.get', { id: worktreeReference(reference), live: true });
  const file = fromRoot(path, given);
  if (isAbsolute(file) || /^\.\.(\/|$)/.test(file))
    throw usageError(`${given} is outside "${name}".`, 'comment add');
  const json = await call('comments.add', { id, file, line, endLine, text });
  return { json, text: () => describe(json) };
};

export const list: Handler = async ({ args, call }) => {
  const json = await call('comments.list', { id: worktreeReference(args[0]) });
  return { json, text: () => json.comments.map(describe).join('\n\n') || 'No comments.' };
};

export const remove: Handler = async ({ args: [reference, commentId = ''], call }) => {
  const json = await call('comments.delete', { id: worktreeReference(reference), commentId });
  return { json, text: () => `Deleted comment ${json.id}.` };
};

export const send: Handler = async (invocation) => {
  const { args, call } = invocation;
  const { id } = await call('worktrees.get', { id: worktreeReference(args[0]), live: true });
  const take = () => call('comments.send', { id, wait: true });
  const json = await (invocation.isAtTerminal()
    ? whileAnswering(invocation, (row) => row.worktree?.id === id, take)
    : take());
  const text = () => printable(`Sent ${count(json.sent, 'comment')}. ${json.reason ?? ''}`.trim());
  return { json, text, exitCode: EXIT_CODES[json.exit ?? 'success'] };
};

/** Inside the worktree, a path may be from the current folder, as the shell completes it. */
function fromRoot(root: string, given: string): string {
  const here = currentFolder();
  const isFromHere = isAbsolute(given) || (here !== undefined && isWithin(root, here) && exists(given));
  return isFromHere ? relative(root, given) : normalize(given);
}

function describe(comment: Comment): string {
  const { id, text, code, onDeleted, outdated, sentAt } = comment;
  const notes = [onDeleted && 'on deleted lines', outdated && 'outdated', sentAt && 'sent'].filter(Boolean);
  const heading = `${id}  ${printableLine(fileAndLines(comment))}${notes.length > 0 ? `  (${notes.join(', ')})` : ''}`;
  const quoted = `> ${code[0]?.trim().slice(0, 120)}${code.length > 1 ? ' …' : ''}`;
  return `${heading}\n${printable(`${quoted}\n${text}`).replace(/^/gm, '   ')}`;
}
