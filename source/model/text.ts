// biome-ignore-all lint/suspicious/noControlCharactersInRegex: finding them is this file's job
const COLOUR = /\x1b\[[0-9;]*m/g;
const UNSAFE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

/** Text that cannot move the cursor or reorder the screen. Line breaks and tabs stay. */
export function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNSAFE, visible);
}

export function printableLine(text: string): string {
  return text.replace(UNSAFE, visible).replace(/[\n\t]/g, visible);
}

/** For a program's output, where colour codes and progress-bar returns are only noise. */
export function printableOutput(text: string): string {
  const plain = text.replace(COLOUR, '').replace(/\r+\n?/g, '\n');
  return printable(plain.replace(/\0{9,}/g, (run) => `<${run.length} NUL>`));
}

function visible(character: string): string {
  const code = character.charCodeAt(0);
  if (code < 0x20) return String.fromCharCode(0x2400 + code);
  return `<U+${code.toString(16).toUpperCase().padStart(4, '0')}>`;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

/** "a, b, c and 4 more". */
export function someOf(items: readonly string[], most = 5): string {
  const shown = items.slice(0, most).join(', ');
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

export function formatSize(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  const amount = bytes / 1024 ** power;
  return `${amount.toFixed(power > 0 && amount < 10 ? 1 : 0)} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`;
}

export const DAY_MS = 86_400_000;

/** "now", "12m", "5h", "3d". */
export function formatSpan(milliseconds: number): string {
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 1) return 'now';
  if (minutes < 60) return `${minutes}m`;
  return milliseconds < DAY_MS ? `${Math.floor(minutes / 60)}h` : `${Math.round(milliseconds / DAY_MS)}d`;
}
