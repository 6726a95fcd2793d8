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
} satisfies Record<string, TextProps>;

export type Tone = keyof typeof TONES;
