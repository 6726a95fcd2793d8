import type { ForegroundColorName } from 'chalk';

/** One of the terminal's named colours, a number in its palette of 256, or "#rrggbb". */
export type Colour = ForegroundColorName | number | `#${string}`;

export type Style = { color?: Colour; backgroundColor?: Colour } & Partial<
  Record<'bold' | 'dimColor' | 'italic' | 'underline' | 'strikethrough' | 'inverse', boolean>
>;

export type Theme = 'dark' | 'light';

/** How each kind of text looks. No other file names a colour. */
export const TONES = {
  strong: { bold: true },
  faint: { dimColor: true },
  chosen: { inverse: true },
  bad: { color: 'red' },
  good: { color: 'green' },
  warning: { color: 'yellow' },
  special: { color: 'magenta' },
  accent: { color: 'cyan' },
  // Source code.
  keyword: { color: 'magentaBright' },
  literal: { color: 'yellow' },
  callable: { color: 'blueBright' },
  // These lie under other tones. Each names its text's colour, since the terminal's own may not show on it.
  added: { backgroundColor: '#003300', color: 'whiteBright' },
  deleted: { backgroundColor: '#400000', color: 'whiteBright' },
  addedWord: { backgroundColor: '#006e00', color: 'whiteBright', bold: true },
  deletedWord: { backgroundColor: '#941414', color: 'whiteBright', bold: true },
} satisfies Record<string, Style>;

export type Tone = keyof typeof TONES;

/** Many palettes' yellow, cyan and green can hardly be read on white. */
const ON_LIGHT: Partial<Record<Tone, Style>> = {
  good: { color: 22 },
  warning: { color: 94 },
  accent: { color: 'blue' },
  keyword: { color: 'magenta' },
  literal: { color: 94 },
  callable: { color: 'blue' },
  added: { backgroundColor: 194, color: 16 },
  deleted: { backgroundColor: 224, color: 16 },
  addedWord: { backgroundColor: 120, color: 16, bold: true },
  deletedWord: { backgroundColor: 217, color: 16, bold: true },
};

export const styleOf = (tone: Tone, theme: Theme): Style =>
  (theme === 'light' && ON_LIGHT[tone]) || TONES[tone];

export const BORDER_COLOURS = { dark: 'cyan', light: 'blue' };
