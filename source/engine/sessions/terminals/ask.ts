import { CoppiceError, hasCode } from '../../../model/errors.ts';
import type { Screen, ScreenParts, TerminalRef } from '../../../model/terminal/terminal.ts';
import type { Layout } from '../../../store/layout.ts';
import { readLastScreen } from '../../../store/terminals.ts';
import { HolderLine } from './line.ts';

/** The screen as it is, or as its program left it. It is blank if the holder was killed. */
export async function readScreen(
  layout: Layout,
  terminal: TerminalRef,
  parts: ScreenParts = {},
  signal?: AbortSignal,
): Promise<Screen> {
  try {
    return await withLine(layout, terminal, (line) => line.promptly(line.call('screen', parts)), signal);
  } catch (error) {
    if (!hasCode(error, 'not-found')) throw error;
    const blank: Screen = { cols: 80, rows: 24, lines: [] };
    const {
      styled = [],
      scrollback = [],
      cursor,
      revision,
      ...screen
    } = readLastScreen(layout, terminal) ?? blank;
    return { ...screen, ...(parts.styled && { styled }), ...(parts.scrollback && { scrollback }) };
  }
}

/** A paste is bracketed if the program has asked for that, and loses its escapes. */
export function typeInto(layout: Layout, terminal: TerminalRef, text: string, { paste = false } = {}) {
  return withLine(layout, terminal, (line) => line.promptly(line.call('type', { text, paste })));
}

export function askTracker(
  layout: Layout,
  terminal: TerminalRef,
  message: unknown,
  signal?: AbortSignal,
): Promise<unknown> {
  return withLine(layout, terminal, (line) => line.call('tracker', message), signal);
}

async function withLine<Result>(
  layout: Layout,
  terminal: TerminalRef,
  use: (line: HolderLine) => Promise<Result>,
  signal?: AbortSignal,
) {
  const line = await HolderLine.open(layout, terminal);
  const cancel = () => line.close(new CoppiceError('interrupted', 'Interrupted.'));
  signal?.addEventListener('abort', cancel);
  try {
    signal?.throwIfAborted();
    return await use(line);
  } finally {
    signal?.removeEventListener('abort', cancel);
    line.close();
  }
}
