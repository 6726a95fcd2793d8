import { printableLine } from '../../model/text.ts';
import type { Environment } from '../../system/process.ts';

const LONGEST = 200;

/** The bell, and the sequence that makes this terminal show a notification. */
export function notification(news: string, env: Environment): string {
  // After a leading number, some terminals take OSC 9 for a command.
  const text = `Coppice: ${printableLine(news.slice(0, LONGEST))}`;
  const isKitty = env.TERM === 'xterm-kitty' || env.KITTY_WINDOW_ID !== undefined;
  const sequence = isKitty ? `\x1b]99;;${text}\x1b\\` : `\x1b]9;${text}\x07`;
  return `\x07${env.TMUX ? throughTmux(sequence) : sequence}`;
}

const throughTmux = (sequence: string) => `\x1bPtmux;${sequence.replaceAll('\x1b', '\x1b\x1b')}\x1b\\`;
