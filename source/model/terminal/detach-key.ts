/** Ctrl with H, I, J, M or [ is Backspace, Tab, Enter or Esc to most terminals. */
export const DETACH_KEY = /^ctrl-[a-gk-ln-z\\\]^_]$/;

const CTRL = 4;
const LOCKS = [0, 64, 128, 192];

/** Matches a press of the key, as a plain byte and as the kitty protocol and xterm's modifyOtherKeys send it. */
export function detachKeyPattern(key: string): RegExp {
  const code = key.charCodeAt(key.length - 1);
  const modifiers = `(?:${LOCKS.map((lock) => 1 + CTRL + lock).join('|')})`;
  const byte = `\\x${(code & 0x1f).toString(16).padStart(2, '0')}`;
  // On a layout that is not Latin, kitty names the key's place third.
  const kitty = `(?:${code}(?::\\d*){0,2}|\\d{4,}:\\d*:${code});${modifiers}(?::[12])?(?:;[\\d:]*)?u`;
  return new RegExp(`${byte}|\\x1b\\[(?:${kitty}|27;${modifiers};${code}~)`);
}
