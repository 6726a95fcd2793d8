import type { Key } from '../terminal/keys.ts';
import { firstGrapheme, graphemeStart, lastGrapheme } from '../text/graphemes.ts';
import { chosen, type Line, printable } from '../text/line.ts';
import { head, widthOf } from '../text/width.ts';
import { wrap } from '../text/wrap.ts';

/** Where a key leads from the caret, which stands between `before` and `after`. */
type Motion = (before: string, after: string) => number;

const characterBack: Motion = (before) => before.length - lastGrapheme(before).length;
const characterOn: Motion = (before, after) => before.length + firstGrapheme(after).length;
const wordBack: Motion = (before) => {
  const trimmed = before.trimEnd();
  return Math.max(trimmed.lastIndexOf(' '), trimmed.lastIndexOf('\n')) + 1;
};
const wordOn: Motion = (before, after) => before.length + (/^\s*\S*/.exec(after)?.[0].length ?? 0);
const lineStart: Motion = (before) => before.lastIndexOf('\n') + 1;
const lineEnd: Motion = (before, after) => before.length + `${after}\n`.indexOf('\n');

const MOVES: Record<string, Motion> = {
  left: characterBack,
  right: characterOn,
  'alt-b': wordBack,
  'alt-left': wordBack,
  'alt-f': wordOn,
  'alt-right': wordOn,
  home: lineStart,
  'ctrl-a': lineStart,
  end: lineEnd,
  'ctrl-e': lineEnd,
};
const ERASERS: Record<string, Motion> = { backspace: characterBack, delete: characterOn };
const CUTS: Record<string, Motion> = {
  'ctrl-w': wordBack,
  'alt-backspace': wordBack,
  'alt-d': wordOn,
  'ctrl-u': lineStart,
  'ctrl-k': lineEnd,
};

/** Text being typed, with the usual keys of a shell's line editor. */
export class Editor {
  /** What `ctrl-y` puts back. */
  cut = '';
  #before: string;
  #after = '';
  /** As last drawn. */
  #width = Number.POSITIVE_INFINITY;
  readonly #multiline: boolean;

  constructor(text = '', { multiline = false } = {}) {
    this.#before = text;
    this.#multiline = multiline;
  }

  get text(): string {
    return this.#before + this.#after;
  }

  set text(text: string) {
    this.#split(text, '');
  }

  /** Returns whether the key was one for editing. */
  press({ name, text }: Key): boolean {
    if (text !== undefined) return this.#insert(text);
    if (name === 'ctrl-y') return this.#insert(this.cut);
    if (name === 'ctrl-j' || name === 'alt-enter') return this.#multiline && this.#insert('\n');
    if (name === 'up' || name === 'down') return this.#multiline && this.#changeRow(name === 'up' ? -1 : 1);
    const to = (MOVES[name] ?? ERASERS[name] ?? CUTS[name])?.(this.#before, this.#after);
    if (to === undefined) return false;
    if (name in MOVES) return this.#moveTo(to);
    const [start, end] = [Math.min(to, this.#before.length), Math.max(to, this.#before.length)];
    if (name in CUTS && start < end) this.cut = this.text.slice(start, end);
    return this.#split(this.text.slice(0, start), this.text.slice(end));
  }

  /** The rows around the caret, at most `height`. */
  lines(width: number, height: number): Line[] {
    this.#width = width;
    const enough = width * height * 4;
    const above = wrap(this.#before.slice(-enough), width - 1);
    const start = above.pop() ?? '';
    const next = firstGrapheme(this.#after) || '\n';
    const caret = next === '\n' ? ' ' : printable(next);
    const [tail = '', ...later] = this.#after.slice(next === '\n' ? 0 : next.length, enough).split('\n');
    const end = head(tail, width - widthOf(start + caret));
    const overflow = tail.slice(end.length);
    const below = [...(overflow ? [overflow] : []), ...later].flatMap((text) => wrap(text, width));
    return [...above, [start, chosen(caret), end], ...below]
      .slice(Math.max(0, above.length + 1 - height))
      .slice(0, height);
  }

  #insert(text: string): true {
    const fitting = this.#multiline ? text : text.replace(/\n$/, '').replaceAll('\n', ' ');
    return this.#split(this.#before + fitting, this.#after);
  }

  /** A line that wraps is crossed a width at a time. Returns false at the top and the bottom. */
  #changeRow(by: 1 | -1): boolean {
    const { text } = this;
    const caret = this.#before.length;
    const [start, end] = [lineStart(this.#before, this.#after), lineEnd(this.#before, this.#after)];
    const wrapped = caret + by * this.#width;
    if (wrapped >= start && wrapped <= end) return this.#moveTo(wrapped);
    if (by < 0 ? start === 0 : end === text.length) return false;
    const other = by < 0 ? lineStart(text.slice(0, start - 1), '') : end + 1;
    return this.#moveTo(Math.min(other + caret - start, lineEnd(text.slice(0, other), text.slice(other))));
  }

  #moveTo(caret: number): true {
    const { text } = this;
    const at = graphemeStart(text, caret);
    return this.#split(text.slice(0, at), text.slice(at));
  }

  #split(before: string, after: string): true {
    this.#before = before;
    this.#after = after;
    return true;
  }
}
