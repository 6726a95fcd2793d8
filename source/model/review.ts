import * as z from 'zod/mini';
import { describeLeftOut, type LeftOutFile, leftOutFile } from './checkpoint.ts';

const flag = z.optional(z.boolean());
const text = z.optional(z.string());
const amount = z.optional(z.number());

/** What a diff covers. A number is a turn. */
export const diffScope = z.union([z.enum(['all', 'uncommitted', 'since-review']), z.int().check(z.gte(1))]);
export type DiffScope = z.infer<typeof diffScope>;

const diffLine = z.object({
  kind: z.enum(['context', 'added', 'deleted']),
  text: z.string(),
  /** How many further characters a very long line has. */
  cut: amount,
  noNewline: flag,
});
export type DiffLine = z.infer<typeof diffLine>;

/** The starts count from 1. On a side with no lines, the start is where the next line would be. */
const hunk = z.object({
  oldStart: z.number(),
  newStart: z.number(),
  heading: z.string(),
  lines: z.array(diffLine),
});
export type Hunk = z.infer<typeof hunk>;

/** A side that does not exist has no mode and no blob. */
export const fileDiff = z.object({
  path: z.string(),
  /** Only if it was renamed. */
  oldPath: text,
  change: z.enum(['added', 'modified', 'deleted', 'renamed']),
  oldMode: text,
  mode: text,
  oldBlob: text,
  blob: text,
  /** Differs whenever the file's diff does. */
  version: z.string(),
  added: z.number(),
  deleted: z.number(),
  hunks: z.array(hunk),
  /** Why it has no hunks, or not all. Those of an `unloaded` file come when it is asked for by path. */
  withheld: z.optional(z.enum(['binary', 'unloaded', 'too-large', 'repository'])),
  /** Given for some of the files that are withheld. */
  sizeBytes: amount,
  generated: flag,
  conflicted: flag,
  notUtf8: flag,
  viewed: flag,
});
export type FileDiff = z.infer<typeof fileDiff>;

/** While `stamp` stays the same, so does the diff. */
export const reviewDiff = z.object({
  stamp: z.string(),
  files: z.array(fileDiff),
  /** Of a turn: the files that its checkpoints do not hold. */
  unrecorded: z.optional(z.array(leftOutFile)),
});
export type ReviewDiff = z.infer<typeof reviewDiff>;

export const comment = z.object({
  id: z.string(),
  file: z.string(),
  line: z.number(),
  endLine: amount,
  text: z.string(),
  /** The lines as they were when it was written. */
  code: z.array(z.string()),
  /** It is about lines that the work deleted, and has their old numbers. */
  onDeleted: flag,
  outdated: flag,
  sentAt: amount,
});
export type Comment = z.infer<typeof comment>;

export const MAX_LINE_LENGTH = 2000;
export const MAX_COMMENTED_LINES = 1000;

export const fileAndLines = ({ file, line, endLine }: Pick<Comment, 'file' | 'line' | 'endLine'>) =>
  `${file}:${line}${endLine ? `-${endLine}` : ''}`;

export const describeUnrecorded = (files: readonly LeftOutFile[]) =>
  `Not shown, as no checkpoint holds them: ${describeLeftOut(files)}.`;

/** A line as a comment quotes it, and as it is compared. */
export const quotedLine = (line: string) => line.slice(0, MAX_LINE_LENGTH).replace(/\r$/, '');

export function linesOf(content: string): string[] {
  return content === '' ? [] : content.replace(/\n$/, '').split('\n');
}
