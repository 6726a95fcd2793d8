const NAMED = 'enter esc tab space backspace delete insert up down left right home end pgup pgdn'.split(' ');
const SYNONYMS = new Map([
  ['return', 'enter'],
  ['escape', 'esc'],
  ['pageup', 'pgup'],
  ['pagedown', 'pgdn'],
]);
/** A terminal sends these as it does backspace, tab and enter. */
const TAKEN_CONTROLS = /^ctrl-[him]$/;

export const KEY_ADVICE = `Write one character, ctrl-LETTER, alt-CHARACTER, f1 to f12, shift-tab, or one of ${NAMED.join(', ')}.`;

/** The name that `KeyReader` gives to a key as someone has written it, if a terminal can send that key. */
export function keyNamed(written: string): string | undefined {
  if (/^[^\p{C}\s]$/u.test(written)) return written;
  // Alt with these three begins an escape sequence.
  if (/^(alt|Alt|ALT)[-+][^\p{C}\s[\]O]$/u.test(written)) return `alt-${written.slice(4)}`;
  const lower = written.toLowerCase().replace('+', '-');
  const name = SYNONYMS.get(lower) ?? lower;
  const isKnown = NAMED.includes(name) || /^(ctrl-[a-z]|f[1-9]|f1[0-2]|shift-tab)$/.test(name);
  return isKnown && !TAKEN_CONTROLS.test(name) ? name : undefined;
}
