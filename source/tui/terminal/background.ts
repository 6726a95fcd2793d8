import type { Environment } from '../../system/process.ts';
import type { Theme } from '../theme.ts';

/** A terminal that knows this question answers as if by a key. */
export const ASK_BACKGROUND = '\x1b]11;?\x07';

export function themeOfAnswer(answer: string): Theme | undefined {
  const channels = /^.\]11;rgba?:([\da-f]{1,4})\/([\da-f]{1,4})\/([\da-f]{1,4})/i.exec(answer)?.slice(1);
  if (!channels) return undefined;
  const [red = 0, green = 0, blue = 0] = channels.map(
    (hex) => Number.parseInt(hex, 16) / (16 ** hex.length - 1),
  );
  return 0.299 * red + 0.587 * green + 0.114 * blue > 0.5 ? 'light' : 'dark';
}

/** Until the terminal answers. Some put the number of their background colour at the end of COLORFGBG. */
export const guessTheme = ({ COLORFGBG = '' }: Environment): Theme =>
  /;(7|15)$/.test(COLORFGBG) ? 'light' : 'dark';
