import { Editor } from '../../store/editor.ts';
import type { Key } from '../../terminal/keys.ts';
import { chosen, faint, type Line, spansOf } from '../../text/line.ts';
import { wrap } from '../../text/wrap.ts';

export interface Field {
  readonly label: string;
  readonly value: string;
  /** The user is choosing from a list, so `enter` takes the choice and does not yet send the form. */
  readonly isChoosing: boolean;
  /** Returns whether it used the key. */
  press(key: Key): boolean;
  /** Called when the focus leaves, and before the form is sent. */
  takeChoice(): void;
  /** Leaves a list without choosing. */
  stopChoosing?(): void;
  lines(width: number, height: number, isFocused: boolean): Line[];
}

export class TextField implements Field {
  readonly label: string;
  readonly isChoosing = false;
  readonly isMultiline: boolean;
  readonly #initial: string;
  readonly #editor: Editor;
  readonly #placeholder: string;

  constructor(label: string, { value = '', placeholder = '', multiline = false }) {
    this.label = label;
    this.isMultiline = multiline;
    this.#initial = value;
    this.#editor = new Editor(value, { multiline });
    this.#placeholder = placeholder;
  }

  get value(): string {
    return this.#editor.text.trim();
  }

  get isEdited(): boolean {
    return this.#editor.text !== this.#initial;
  }

  press(key: Key): boolean {
    return this.#editor.press(key);
  }

  takeChoice(): void {}

  /** It is not filled in, since an abandoned prompt must not start an agent by surprise. */
  offer(draft: string): void {
    this.#editor.cut = draft;
  }

  lines(width: number, height: number, isFocused: boolean): Line[] {
    const { text, cut } = this.#editor;
    const hint = cut ? `ctrl-y brings back: ${firstRow(cut, width)}` : this.#placeholder;
    if (text === '') return [[isFocused ? chosen(' ') : '', faint(hint)]];
    return isFocused ? this.#editor.lines(width, height) : [firstRow(text, width)];
  }
}

const firstRow = (text: string, width: number) =>
  wrap(text.slice(0, width * 2).replaceAll('\n', ' '), width * 2)[0] ?? '';

/** `label` is what is shown and searched; without one, `value` is. */
export type Option = { value: string; label?: string; note?: string };

const labelOf = ({ value, label }: Option) => label ?? value;

/** A choice from a list, which typing narrows. With `free`, what was typed can itself be the value. */
export class Picker implements Field {
  readonly label: string;
  value: string;
  onPick: (() => void) | undefined;
  protected readonly options: () => Option[];
  readonly #isFree: boolean;
  readonly #query = new Editor();
  #highlight: number | undefined;

  constructor(label: string, options: () => Option[], { value = '', free = false } = {}) {
    this.label = label;
    this.value = value;
    this.options = options;
    this.#isFree = free;
  }

  get isChoosing(): boolean {
    return this.#highlight !== undefined;
  }

  press(key: Key): boolean {
    const step = { down: 1, up: -1 }[key.name];
    const query = this.#query.text;
    if (step) this.#highlight = Math.max(0, Math.min(this.#position() + step, this.#matches().length - 1));
    else if (!this.#query.press(key)) return false;
    if (query !== this.#query.text) this.#highlight = this.#query.text ? 0 : undefined;
    return true;
  }

  takeChoice(): void {
    const option = this.#highlight === undefined ? undefined : this.#matches()[this.#highlight];
    this.stopChoosing();
    if (option) this.pick(option.value);
  }

  stopChoosing(): void {
    this.#query.text = '';
    this.#highlight = undefined;
  }

  lines(width: number, height: number, isFocused: boolean): Line[] {
    if (!isFocused) return [this.summary()];
    const [matches, at] = [this.#matches(), this.#position()];
    const top = Math.max(0, at - height + 2);
    const rows = matches
      .slice(top, top + height - 1)
      .map((option, index) => [
        top + index === at ? chosen(`❯ ${labelOf(option)} `) : `  ${labelOf(option)} `,
        faint(option.note ? `· ${option.note}` : ''),
      ]);
    const [typed = ''] = this.#query.lines(width - 14, 1);
    const first = this.#query.text
      ? [...spansOf(typed), faint(` ${matches.length} found`)]
      : [this.summary(), faint('  type to search')];
    return [first, ...rows];
  }

  protected pick(value: string): void {
    this.value = value;
    this.onPick?.();
  }

  protected summary(): string {
    return labelOf(this.options().find(({ value }) => value === this.value) ?? { value: this.value });
  }

  #position(): number {
    return this.#highlight ?? this.#matches().findIndex(({ value }) => value === this.value);
  }

  #matches(): Option[] {
    const typed = this.#query.text.trim();
    if (!typed) return this.options();
    const found = this.options().filter((option) =>
      labelOf(option).toLowerCase().includes(typed.toLowerCase()),
    );
    const exact = found.filter((option) => labelOf(option) === typed);
    const partial = found.filter((option) => labelOf(option) !== typed);
    const literal = this.#isFree && exact.length === 0 ? [{ value: typed, note: 'as typed' }] : [];
    // A path is meant as it is typed, even when it is the start of a known one.
    return /^[/~.]/.test(typed) ? [...exact, ...literal, ...partial] : [...exact, ...partial, ...literal];
  }
}

/** Any number of choices. Picking one again takes it out. */
export class SetPicker extends Picker {
  readonly picked: Set<string>;

  constructor(label: string, options: () => Option[], picked: readonly string[]) {
    super(label, () =>
      options().map((option) => (this.picked.has(option.value) ? { ...option, note: '✓' } : option)),
    );
    this.picked = new Set(picked);
  }

  protected override pick(value: string): void {
    if (!this.picked.delete(value)) this.picked.add(value);
  }

  protected override summary(): string {
    return (
      this.options()
        .filter(({ value }) => this.picked.has(value))
        .map(labelOf)
        .join(', ') || 'none'
    );
  }
}
