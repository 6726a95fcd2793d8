// biome-ignore-all lint/suspicious/noControlCharactersInRegex: reading escape sequences is this file's job
import type { Modes } from '../model/terminal/modes.ts';
import type { Size } from '../model/terminal/terminal.ts';
import type { KnownColours } from './colours.ts';

const END = '(?:\\x07|\\x1b\\\\)';
const TEXT = '[^\\x07\\x1b]*';

/**
 * What no viewer may see: whatever a terminal would answer, an agent's status, and orders to the window.
 * The holder alone answers, so a program gets one answer, in order, with any number of viewers or none.
 */
export const FOR_THE_HOLDER = new RegExp(
  `\\x1b(?:${[
    '\\[(?:[>=]?[\\d;]*c|\\??[\\d;]*n|\\??\\d+\\$p|>\\d*q|\\?u|\\?\\d+m|[\\d;]*[tx]|\\?[\\d;]*S)',
    '\\[\\?(?:2031|2048)[hl]',
    'Z',
    `P[$+]q${TEXT}${END}`,
    `_G(?:[^\\x1b;]*,)?a=q${TEXT}${END}`,
    `\\](?:7501;${TEXT}|(?:[45]|1\\d|2[12]|52);(?:[^\\x07\\x1b?]*[;=])?\\?${TEXT})${END}`,
    `\\](?:99;[^\\x07\\x1b;]*p=\\?|1337;(?:Capabilities|Report))${TEXT}${END}`,
  ].join('|')})`,
  'g',
);

/** Only a person's own terminal has a clipboard. */
export const asksForClipboard = (sequence: string): boolean => sequence.startsWith('\x1b]52;');

/** The usual size of a cell, for a program that asks for pixels. */
const CELL = { width: 10, height: 20 };

type Facts = { modes: Modes; size: Size; colours: KnownColours };

/** Returns nothing for what the emulator answers itself, and for what a terminal need not know. */
export function answerQuery(sequence: string, { modes, size, colours }: Facts): string | undefined {
  const [, command, asked = '', end] = /^\x1b\](\d+);(.*?)(\x07|\x1b\\)$/s.exec(sequence) ?? [];
  if (command) {
    const names =
      command === '4'
        ? [...asked.matchAll(/(\d+);\?/g)].map(([, index]) => `4;${index}`)
        : asked.split(';').map((_, index) => String(Number(command) + index));
    const known = names.filter((name) => colours.get(name));
    return known.map((name) => `\x1b]${name};${colours.get(name)}${end}`).join('');
  }
  if (sequence.startsWith('\x1bP+q')) return '\x1bP0+r\x1b\\';
  const { cols, rows } = size;
  switch (sequence.slice(1)) {
    case '[>q':
    case '[>0q':
      return '\x1bP>|Coppice\x1b\\';
    case '[?u':
      return `\x1b[?${modes.keyboardFlags}u`;
    case '[?4m':
      return `\x1b[>4;${modes.otherKeysLevel}m`;
    case '[?996n':
      return `\x1b[?997;${isLight(colours.get('11')) ? 2 : 1}n`;
    case '[14t':
      return `\x1b[4;${rows * CELL.height};${cols * CELL.width}t`;
    case '[16t':
      return `\x1b[6;${CELL.height};${CELL.width}t`;
    case '[18t':
      return `\x1b[8;${rows};${cols}t`;
    default:
      return undefined;
  }
}

function isLight(colour = ''): boolean {
  const [red = 0, green = 0, blue = 0] = [...colour.matchAll(/[:/]([\da-f])/gi)].map(([, digit]) =>
    Number.parseInt(digit ?? '', 16),
  );
  return 0.3 * red + 0.6 * green + 0.1 * blue >= 8;
}
