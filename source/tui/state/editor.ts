import type { Key } from '../terminal/keys.ts';
import { chosen, type Line, printable } from '../text/line.ts';
import { head, widthOf } from '../text/width.ts';
import { wrap } from '../text/wrap.ts';

/** Text being typed, with the usual keys of a shell's line editor. */
export class Editor {
  #before: string;
  #after = '';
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
    const [before, after] = [this.#before, this.#after];
    const previous = [...before.slice(-2)].at(-1) ?? '';
    const [next = ''] = after;
    const shortened = before.slice(0, before.length - previous.length);
    if (text !== undefined)
      return this.#split(
        before + (this.#multiline ? text : text.replace(/\n$/, '').replaceAll('\n', ' ')),
        after,
      );
    switch (name) {
      case 'ctrl-j':
        return this.#multiline && this.#split(`${before}\n`, after);
      case 'backspace':
        return this.#split(shortened, after);
      case 'delete':
        return this.#split(before, after.slice(next.length));
      case 'left':
        return this.#split(shortened, previous + after);
      case 'right':
        return this.#split(before + next, after.slice(next.length));
      case 'home':
      case 'ctrl-a':
        return this.#split('', before + after);
      case 'end':
      case 'ctrl-e':
        return this.#split(before + after, '');
      case 'ctrl-u':
        return this.#split('', after);
      case 'ctrl-k':
        return this.#split(before, '');
      case 'ctrl-w':
        return this.#split(before.slice(0, before.trimEnd().lastIndexOf(' ') + 1), after);
      default:
        return false;
    }
  }

  /** The rows around the caret, at most `height`. */
  lines(width: number, height: number): Line[] {
    const enough = width * height * 4;
    const above = wrap(this.#before.slice(-enough), width - 1);
    const start = above.pop() ?? '';
    const [next = '\n'] = this.#after;
    const caret = next === '\n' ? ' ' : printable(next);
    const [tail = '', ...later] = this.#after.slice(next === '\n' ? 0 : next.length, enough).split('\n');
    const end = head(tail, width - widthOf(start + caret));
    const overflow = tail.slice(end.length);
    const below = [...(overflow ? [overflow] : []), ...later].flatMap((text) => wrap(text, width));
    return [...above, [start, chosen(caret), end], ...below]
      .slice(Math.max(0, above.length + 1 - height))
      .slice(0, height);
  }

  #split(before: string, after: string): true {
    this.#before = before;
    this.#after = after;
    return true;
  }
}
