// biome-ignore-all lint/suspicious/noControlCharactersInRegex: reading escape sequences is this file's job

/** All but text, colours and cursor movement, which are most of any output. */
const SETTING =
  /\x1b(?:\[([?<=>]?)([\d;]*)([hlur]| q|!p)|\[>4(?:;(\d*))?m|([=>c])|\(([0B])|\](0|2|4|1[0-2]|104|11[0-2]|22|9;4)(?:;([^\x07\x1b]*))?(?:\x07|\x1b\\))/g;

const ALTERNATE_SCREEN = [47, 1047, 1049];
const ON_AT_FIRST = [7, 25];
/** A terminal follows one of these at a time. */
const MOUSE_TRACKING = [9, 1000, 1002, 1003];
const SYNCHRONIZED_OUTPUT = 2026;
const ORIGIN = 6;
/** Others, such as 132 columns, are neither brought back nor undone. */
const KEPT = [
  1, 5, 6, 7, 12, 25, 45, 66, 69, 1004, 1005, 1006, 1007, 1015, 1016, 1036, 2004, 2027, 2031, 2048,
];
const SOFTLY_RESET = ['?1', '?6', '?7', '?25', '?66', 'insert', 'keypad', 'charset', 'region'];
const DRAWING = ['?6', '?7', '?25', 'insert', 'charset', 'region', 'title'];
const MAX_SETTINGS = 400;
const MAX_KEYBOARD_DEPTH = 16;

/** The state of a terminal that is not in its cells: how to bring it about, and how to undo it. */
export class Modes {
  isAlternate = false;
  readonly #settings = new Map<string, { set: string; undo: string }>();
  /** Each screen has a stack of kitty keyboard flags. The first is the one that was never pushed. */
  #keyboard = { normal: [0], alternate: [0] };

  /** Takes output that ends between two sequences. */
  follow(output: string): void {
    for (const [all, prefix, params, final, otherKeys, short, charset, command, value] of output.matchAll(
      SETTING,
    )) {
      if (final) this.#control(all, `${prefix}${final}`, (params ?? '').split(';').map(Number));
      else if (command) this.#command(all, command, value ?? '');
      else if (charset) this.#keep('charset', charset === '0' && all, '\x1b(B');
      else if (short === 'c') this.#reset();
      else if (short) this.#keep('keypad', short === '=' && all, '\x1b>');
      else this.#keep('other keys', Number(otherKeys) > 0 && all, '\x1b[>4m');
    }
  }

  /** Whether a private mode differs from how a terminal starts. */
  hasChanged(mode: number): boolean {
    return this.#settings.has(`?${mode}`);
  }

  get hasScrollRegion(): boolean {
    return this.#settings.has('region');
  }

  /** The row from which the cursor's position counts. */
  get originRow(): number {
    const region = this.hasChanged(ORIGIN) ? this.#settings.get('region')?.set : undefined;
    return Math.max(0, (Number.parseInt(region?.slice(2) ?? '', 10) || 1) - 1);
  }

  get keyboardFlags(): number {
    return this.#stack.at(-1) ?? 0;
  }

  get otherKeysLevel(): number {
    return Number(/;(\d+)/.exec(this.#settings.get('other keys')?.set ?? '')?.[1] ?? 0);
  }

  noteResize(): void {
    this.#settings.delete('region');
  }

  keyboardOf(screen: 'normal' | 'alternate'): string {
    const [first, ...pushed] = this.#keyboard[screen];
    return (first ? `\x1b[=${first}u` : '') + pushed.map((flags) => `\x1b[>${flags}u`).join('');
  }

  /** Leaves out the screen and the keyboard, and for a `picture` all that bears on drawing. It may move the cursor. */
  replay({ picture = false } = {}): string {
    const isLeftOut = (key: string) =>
      key === `?${SYNCHRONIZED_OUTPUT}` || (picture && DRAWING.includes(key));
    return [...this.#settings].map(([key, { set }]) => (isLeftOut(key) ? '' : set)).join('');
  }

  /** Returns what puts a terminal back as it was before the output, and forgets all. */
  undo(): string {
    const pop = ([first, ...pushed]: number[]) =>
      (pushed.length > 0 ? `\x1b[<${pushed.length}u` : '') + (first ? '\x1b[=0u' : '');
    const { normal, alternate } = this.#keyboard;
    const settings = [...this.#settings.values()].map(({ undo }) => undo).join('');
    // Flags that were left on the alternate screen would meet its next program.
    const enter = !this.isAlternate && pop(alternate) ? '\x1b[?1049h' : '';
    const leave = this.isAlternate || enter ? `${enter}${pop(alternate)}\x1b[?1049l` : '';
    this.#reset();
    return `${settings}${leave}${pop(normal)}\x1b]8;;\x1b\\\x1b[0m`;
  }

  get #stack(): number[] {
    return this.#keyboard[this.isAlternate ? 'alternate' : 'normal'];
  }

  #control(all: string, kind: string, params: number[]): void {
    const [first = 0, second] = params;
    const stack = this.#stack;
    if (kind === '?h' || kind === '?l') for (const mode of params) this.#privateMode(mode, kind === '?h');
    else if (kind === 'h' || kind === 'l') {
      if (params.includes(4)) this.#keep('insert', kind === 'h' && '\x1b[4h', '\x1b[4l');
    } else if (kind === 'r') this.#keep('region', params.some(Boolean) && all, '\x1b7\x1b[r\x1b8');
    else if (kind === ' q') this.#keep('cursor', first > 0 && all, '\x1b[0 q');
    else if (kind === '!p') for (const key of SOFTLY_RESET) this.#settings.delete(key);
    else if (kind === '<u') stack.length = Math.max(1, stack.length - (first || 1));
    else if (kind === '>u' && stack.push(first) > MAX_KEYBOARD_DEPTH) stack.splice(1, 1);
    else if (kind === '=u') {
      const flags = stack.pop() ?? 0;
      stack.push(second === 2 ? flags | first : second === 3 ? flags & ~first : first);
    }
  }

  #privateMode(mode: number, isOn: boolean): void {
    const [set, undo] = [`\x1b[?${mode}${isOn ? 'h' : 'l'}`, `\x1b[?${mode}${isOn ? 'l' : 'h'}`];
    if (ALTERNATE_SCREEN.includes(mode)) this.isAlternate = isOn;
    else if (MOUSE_TRACKING.includes(mode))
      this.#keep('mouse', isOn && set, '\x1b[?1003l\x1b[?1002l\x1b[?1000l\x1b[?9l');
    else if (mode === ORIGIN) this.#keep(`?${mode}`, isOn && set, `\x1b7${undo}\x1b8${undo}\x1b[999H`);
    else if (KEPT.includes(mode) || mode === SYNCHRONIZED_OUTPUT)
      this.#keep(`?${mode}`, isOn !== ON_AT_FIRST.includes(mode) && set, undo);
  }

  #command(all: string, command: string, value: string): void {
    const code = Number(command);
    // A viewer saves and restores its own title.
    if (code === 0 || code === 2) this.#keep('title', all.length < 4096 && all, '');
    else if (code === 22) this.#keep('pointer', all, '\x1b]22;\x1b\\');
    else if (command === '9;4') this.#keep('progress', !value.startsWith('0') && all, '\x1b]9;4;0\x1b\\');
    else if (code === 4) this.#keep(`4;${Number.parseInt(value, 10)}`, all, '\x1b]104\x1b\\');
    else if (code < 100) this.#keep(`${code};`, all, `\x1b]${code + 100}\x1b\\`);
    else {
      const isReset = (key: string) => (value ? key === `4;${value}` : key.startsWith(`${code - 100};`));
      for (const key of [...this.#settings.keys()].filter(isReset)) this.#settings.delete(key);
    }
  }

  #keep(key: string, set: string | false, undo: string): void {
    this.#settings.delete(key);
    if (set && set.length < 8192 && this.#settings.size < MAX_SETTINGS)
      this.#settings.set(key, { set, undo });
  }

  #reset(): void {
    this.#settings.clear();
    this.#keyboard = { normal: [0], alternate: [0] };
    this.isAlternate = false;
  }
}
