import fs from 'node:fs';
import { join } from 'node:path';
import { editsBetween } from '../../git/hunks.ts';
import type { Entry } from '../../model/entry.ts';
import { type Comment, linesOf, quotedLine } from '../../model/review.ts';
import { blobNameOf, blobPath, type StoredComment } from '../../store/reviews.ts';
import { withScratch } from '../../store/scratch.ts';
import { unlessMissing } from '../../system/files.ts';
import type { Context } from '../core/context.ts';
import { contentOf } from './content.ts';
import { fileDiffsOf } from './file-diffs.ts';

const MAX_CANDIDATES = 200;

type Location = Pick<Comment, 'file' | 'line' | 'endLine'>;
type Carry = (comment: StoredComment) => Location | undefined;

/** Carries each comment from where it was written, so one whose lines come back, as in a rewind, is current again. */
export async function followComments(
  context: Context,
  entry: Entry,
  comments: readonly StoredComment[],
): Promise<Comment[]> {
  const carriers = new Map<string, Carry>();
  let candidates: Promise<string[]> | undefined;
  const newFiles = () => (candidates ??= listNewFiles(context, entry));
  const followed: Comment[] = [];
  for (const stored of comments) {
    const { blob, ...comment } = stored;
    const key = `${blob} ${comment.file}`;
    if (blob && !carriers.has(key)) carriers.set(key, await carrierFor(context, entry, stored, newFiles));
    const place = carriers.get(key)?.(stored);
    followed.push(blob ? { ...comment, ...(place ?? { outdated: true }) } : comment);
  }
  return followed;
}

/** The numbers of the lines at which `block` begins. */
export function findBlock(lines: readonly string[], block: readonly string[]): number[] {
  const isAt = (start: number) =>
    start + block.length <= lines.length &&
    block.every((line, index) => line === quotedLine(lines[start + index] ?? ''));
  return lines.flatMap((_, index) => (isAt(index) ? index + 1 : []));
}

async function carrierFor(
  context: Context,
  entry: Entry,
  { blob, file: oldFile }: StoredComment,
  newFiles: () => Promise<string[]>,
): Promise<Carry> {
  const anchor = blobPath(context.layout, entry.id, blob);
  const inPlace = await contentOf(context, entry, oldFile);
  if (inPlace && blobNameOf(inPlace) === blob) return ({ file, line, endLine }) => ({ file, line, endLine });
  const before = linesOf(unlessMissing(() => fs.readFileSync(anchor, 'utf8')) ?? '');
  const found = inPlace
    ? { file: oldFile, content: inPlace }
    : await mostAlike(context, entry, before, await newFiles());
  if (!found || before.length === 0) return () => undefined;
  const { file, content } = found;
  const edits = await withScratch(context.layout, (scratch) => {
    fs.writeFileSync(join(scratch, 'now'), content);
    return editsBetween(context.git.withoutHooks().searchingFrom('/'), anchor, join(scratch, 'now'));
  });
  const after = linesOf(content.toString());
  const carried = (line: number) => {
    const edit = edits.findLast(({ oldStart }) => oldStart <= line);
    if (!edit) return [line];
    const beyond = line - edit.oldStart - edit.oldLength;
    return beyond < 0 ? [] : [edit.newStart + edit.newLength + beyond];
  };
  const span = (line: number, last = line) => ({ file, line, endLine: last > line ? last : undefined });
  return ({ line, code }) => {
    const left = code.flatMap((_, index) => carried(line + index));
    const isTelling = (text = '') => /[\p{L}\p{N}]/u.test(text);
    if (left[0] && (left.length === code.length || left.some((at) => isTelling(after[at - 1]))))
      return span(left[0], left.at(-1));
    // To a diff, lines that moved are gone. They are known again if there is no other like them.
    const [moved, ...others] = findBlock(after, code);
    if (!moved || others.length > 0 || findBlock(before, code).length > 1) return undefined;
    return span(moved, moved + code.length - 1);
  };
}

async function listNewFiles(context: Context, entry: Entry): Promise<string[]> {
  // The comments of a broken worktree can still be read.
  const { files } = await fileDiffsOf(context, entry, { preview: true }).catch(() => ({ files: [] }));
  return files
    .filter(({ change, sizeBytes }) => (change === 'added' || change === 'renamed') && !sizeBytes)
    .map(({ path }) => path);
}

/** The file that another was renamed to: the one that has the most of its lines, and at least half. */
async function mostAlike(context: Context, entry: Entry, lines: string[], files: string[]) {
  let best: { file: string; content: Buffer; shared: number } | undefined;
  for (const file of files.slice(0, MAX_CANDIDATES)) {
    const content = await contentOf(context, entry, file);
    const own = new Set(linesOf(content?.toString() ?? ''));
    const shared = lines.filter((line) => own.has(line)).length;
    if (content && shared * 2 >= lines.length && shared > (best?.shared ?? 0))
      best = { file, content, shared };
  }
  return best;
}
