import type { CodeLine } from './code-lines.ts';

/** More comparisons than this are not made for one change: its lines are paired in order. */
const MAX_COMPARISONS = 900;

/** Makes twins of each line of the shorter side and the likest line of the longer one that keeps the order. */
export function pairUp(deleted: CodeLine[], added: CodeLine[]): void {
  const [few, many] = deleted.length < added.length ? [deleted, added] : [added, deleted];
  const spare = many.length - few.length;
  const isChoosy = few.length * spare > 0 && few.length * spare <= MAX_COMPARISONS;
  const words = isChoosy ? many.map(wordsOf) : [];
  let next = 0;
  few.forEach((line, index) => {
    const own = isChoosy ? wordsOf(line) : 0;
    let [best, most] = [next, 0];
    for (let at = next; own !== 0 && at <= index + spare; at++) {
      const other = words[at] ?? 0;
      const likeness = countBits(own & other) / countBits(own | other);
      if (likeness > most) [best, most] = [at, likeness];
    }
    const twin = many[best];
    if (twin) [line.twin, twin.twin] = [twin, line];
    next = best + 1;
  });
}

/** A bit for each word, by its hash. That is rough, and quick enough to do for a whole diff before it is shown. */
function wordsOf({ source: { text } }: CodeLine): number {
  let [bits, hash] = [0, 0];
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 0;
    if (code >= 65 || (code >= 48 && code <= 57)) hash = Math.imul(hash + code, 0x9e3779b1);
    else if (hash !== 0) {
      bits |= 1 << (hash >>> 27);
      hash = 0;
    }
  }
  return bits;
}

function countBits(bits: number): number {
  let count = 0;
  for (let rest = bits; rest !== 0; rest &= rest - 1) count++;
  return count;
}
