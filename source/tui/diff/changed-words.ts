import { diffArrays } from 'diff';
import type { Range } from './pieces.ts';

const WORD = /[\p{L}\p{N}\p{M}_]+|\s+|./gsu;
const MAX_EDITS = 60;
/** Lines that share less than this of the shorter one were rewritten, and marking their words would be noise. */
const LEAST_SHARED = 0.4;

/** The parts of a line that the other side lacks. */
export function changedWords(before: string, after: string, side: 'added' | 'deleted'): Range[] {
  const parts = diffArrays(before.match(WORD) ?? [], after.match(WORD) ?? [], { maxEditLength: MAX_EDITS });
  const ranges: Range[] = [];
  const text = side === 'added' ? after : before;
  let [at, shared] = [0, 0];
  for (const { added, removed, value } of parts ?? []) {
    if (side === 'added' ? removed : added) continue;
    const words = value.join('');
    const last = ranges.at(-1);
    if (!added && !removed) shared += inkOf(words);
    else if (last && !text.slice(last[1], at).trim()) last[1] = at + words.length;
    else ranges.push([at, at + words.length]);
    at += words.length;
  }
  const [least = 0, most = 0] = [inkOf(before), inkOf(after)].sort((a, b) => a - b);
  return shared >= least * LEAST_SHARED && shared * 5 >= most ? ranges : [];
}

const inkOf = (text: string) => text.replace(/\s/g, '').length;
