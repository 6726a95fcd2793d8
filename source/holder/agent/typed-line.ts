const MAX_LENGTH = 4000;
const [PASTE_START, PASTE_END] = ['\x1b[200~', '\x1b[201~'];
// biome-ignore lint/suspicious/noControlCharactersInRegex: keys are control characters
const KEY = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b[\]P][^\x07\x1b]*(?:\x07|\x1b\\)|\x1bO?.|[^\p{Cc}]+|./gsu;
/** As a byte, or as the kitty keyboard protocol has it. */
const ENTERS = ['\r', '\n', '\x1b[13u', '\x1b[13;1u'];

/** A terminal also sends answers, and reports of the mouse and the focus. */
export const isReport = (data: string) => /^.(\[[<?>IO]|[\]P])/.test(data);

/** Follows what a person types at an agent's prompt, for as long as that is only text. */
export class TypedLine {
  /** Undefined after any key whose effect only the agent knows. */
  #text: string | undefined = '';
  #isInPaste = false;

  /** Returns where the first Enter is, with the line that it sends. */
  take(keys: string): { at: number; line?: string } | undefined {
    let first: { at: number; line?: string } | undefined;
    for (const { 0: key, index } of keys.matchAll(KEY)) {
      if (key === PASTE_START || key === PASTE_END) this.#isInPaste = key === PASTE_START;
      else if (ENTERS.includes(key) && !this.#isInPaste) {
        first ??= { at: index, line: this.#text };
        this.#text = '';
      } else if (!(key.startsWith('\x1b') && isReport(key))) this.#text = this.#after(key);
    }
    return first;
  }

  /** What was typed into a dialog is not at the prompt. */
  clear(): void {
    this.#text = '';
  }

  #after(key: string): string | undefined {
    const text = this.#text;
    if (text === undefined || text.length + key.length > MAX_LENGTH) return undefined;
    if (key === '\x7f') return [...text].slice(0, -1).join('');
    if (this.#isInPaste) return text + key.replace('\r', '\n');
    return /^\p{Cc}/u.test(key) ? undefined : text + key;
  }
}
