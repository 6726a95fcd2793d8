import type { TextProps } from 'ink';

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
  added: { backgroundColor: '#003300', color: '#e4e4e4' },
  deleted: { backgroundColor: '#400000', color: '#e4e4e4' },
  addedWord: { backgroundColor: '#006e00', color: '#ffffff', bold: true },
  deletedWord: { backgroundColor: '#941414', color: '#ffffff', bold: true },
} satisfies Record<string, TextProps>;

export type Tone = keyof typeof TONES;
