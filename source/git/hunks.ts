import { type DiffLine, type Hunk, MAX_LINE_LENGTH } from '../model/review.ts';
import { type Git, gitFailure } from './git.ts';
import { readTree, withScratchIndex, writeTree } from './index-file.ts';

const HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@ ?(.*)/s;
const KINDS: Record<string, DiffLine['kind']> = { ' ': 'context', '+': 'added', '-': 'deleted' };

/** The hunks of one file's patch, as far as `maxLines`. The counts are of all of it. */
export function parseHunks(patch: string, maxLines: number) {
  const hunks: Hunk[] = [];
  const counts = { context: 0, added: 0, deleted: 0 };
  let lines: DiffLine[] | undefined;
  let room = maxLines;
  for (let start = 0, end = 0; start < patch.length; start = end + 1) {
    end = patch.indexOf('\n', start);
    if (end < 0) end = patch.length;
    const mark = patch.charAt(start);
    const kind = lines && KINDS[mark];
    if (kind) {
      counts[kind]++;
      if (room-- > 0) lines?.push(lineOf(kind, patch.slice(start + 1, end)));
    } else if (mark === '\\') {
      const last = lines?.at(-1);
      if (last && room >= 0) last.noNewline = true;
    } else {
      const header = parseHeader(patch.slice(start, end));
      lines = header && [];
      if (header && lines && room > 0)
        hunks.push({ oldStart: header.oldStart, newStart: header.newStart, heading: header.heading, lines });
    }
  }
  const length = counts.context + counts.added + counts.deleted;
  return { hunks, added: counts.added, deleted: counts.deleted, length };
}

/** Each hunk of one file's patch, as it stands there. */
export const splitIntoHunks = (patch: string): string[] => patch.split(/(?<=\n)(?=@@ -)/).slice(1);

/** `tree` with a patch taken out of it, or nothing if it does not hold those lines. */
export async function withoutHunks(git: Git, scratch: string, tree: string, patch: Buffer) {
  const indexed = withScratchIndex(git, scratch).withConfig({ 'apply.ignoreWhitespace': 'no' });
  await readTree(indexed, tree);
  const { code } = await indexed.attempt(['apply', '--cached', '--reverse', '--whitespace=nowarn'], {
    input: patch,
  });
  return code === 0 ? writeTree(indexed) : undefined;
}

/** Where two files differ, with no context. */
export async function editsBetween(git: Git, before: string, after: string) {
  const plain = ['--no-ext-diff', '--no-textconv', '--no-color', '--text', '--inter-hunk-context=0'];
  const args = [
    'diff',
    '--no-index',
    ...plain,
    '--histogram',
    '--ignore-cr-at-eol',
    '-U0',
    '--',
    before,
    after,
  ];
  const result = await git.withEnv({ GIT_DIFF_OPTS: undefined }).attempt(args);
  if (result.code > 1) throw gitFailure(args, result);
  return result.stdout
    .toString('latin1')
    .split('\n')
    .flatMap((line) => parseHeader(line) ?? []);
}

function parseHeader(line: string) {
  const [found, oldStart, oldLength = '1', newStart, newLength = '1', heading = ''] = HEADER.exec(line) ?? [];
  if (!found) return undefined;
  return {
    oldStart: Number(oldStart) + (oldLength === '0' ? 1 : 0),
    oldLength: Number(oldLength),
    newStart: Number(newStart) + (newLength === '0' ? 1 : 0),
    newLength: Number(newLength),
    heading,
  };
}

function lineOf(kind: DiffLine['kind'], text: string): DiffLine {
  const cut = text.length - MAX_LINE_LENGTH;
  return cut > 0 ? { kind, text: text.slice(0, MAX_LINE_LENGTH), cut } : { kind, text };
}
