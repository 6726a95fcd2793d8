import { diffArrays } from 'diff';
import type { Range } from './pieces.ts';

const WORD = /[\p{L}\p{N}\p{M}_]+|[=!<>&|]+|\S/gu;
const WORD_OR_SPACE = new RegExp(`${WORD.source}|\\s+`, 'gu');
const MAX_EDITS = 60;
/** Lines that share less than this of the shorter one were rewritten, and marking their words would be noise. */
const LEAST_SHARED = 0.4;

/** The parts of a line that the other side lacks. */
export function changedWords(before: string, after: string, side: 'added' | 'deleted'): Range[] {
  // Spaces match anywhere, and would outvote the words. They count only where no word differs.
  const pattern = before.match(WORD)?.join(' ') === after.match(WORD)?.join(' ') ? WORD_OR_SPACE : WORD;
  const [old, now] = [[...before.matchAll(pattern)], [...after.matchAll(pattern)]];
  let shared = 0;
  // A common end is matched first, or its quotes and brackets would pair with earlier ones.
  while (old.length > 0 && old.at(-1)?.[0] === now.at(-1)?.[0]) {
    old.pop();
    shared += inkOf(now.pop()?.[0] ?? '');
  }
  const parts = diffArrays(old, now, { maxEditLength: MAX_EDITS, comparator: (a, b) => a[0] === b[0] });
  const ranges: Range[] = [];
  for (const { added, removed, value } of parts ?? []) {
    const [first, last] = [value[0], value.at(-1)];
    if (!added && !removed) shared += inkOf(value.join(''));
    else if (first && last && (side === 'added' ? added : removed))
      ranges.push([first.index, last.index + last[0].length]);
  }
  const [least = 0, most = 0] = [inkOf(before), inkOf(after)].sort((a, b) => a - b);
  return shared >= least * LEAST_SHARED && shared * 5 >= most ? ranges : [];
}

const inkOf = (text: string) => text.replace(/\s/g, '').length;
