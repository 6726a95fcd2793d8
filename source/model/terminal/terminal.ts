import * as z from 'zod/mini';

/** `owner` is a worktree's id, or the id of a session that has no worktree. */
export type TerminalRef = { owner: string; name: string };

export const AGENT_TERMINAL = 'agent';
export const SHELL_TERMINAL = 'shell';

const cells = z.int().check(z.gte(1), z.lte(10_000));
export const terminalSize = z.object({ cols: cells, rows: cells });
export type Size = z.infer<typeof terminalSize>;

/** With neither a code nor a signal, the holder itself was killed, or the machine stopped. */
export const terminalEnding = z.object({
  code: z.optional(z.number()),
  signal: z.optional(z.string()),
  wasClosed: z.boolean(),
  at: z.optional(z.number()),
});
export type TerminalEnding = z.infer<typeof terminalEnding>;

export const terminalRow = z.object({
  owner: z.string(),
  name: z.string(),
  /** The holder's. */
  pid: z.number(),
  command: z.array(z.string()),
  startedAt: z.number(),
  isOpen: z.boolean(),
  ending: z.optional(terminalEnding),
});
export type TerminalRow = z.infer<typeof terminalRow>;

/** An index into the terminal's palette, or `#rrggbb`. */
const colour = z.optional(z.union([z.number(), z.string()]));
const isOn = z.optional(z.boolean());

const styledText = z.object({
  text: z.string(),
  fg: colour,
  bg: colour,
  bold: isOn,
  dim: isOn,
  italic: isOn,
  underline: isOn,
  inverse: isOn,
  strikethrough: isOn,
});
export type StyledText = z.infer<typeof styledText>;

/** What the cells hold, so never an escape sequence. Blank lines at the end are left out. */
export const terminalScreen = z.extend(terminalSize, {
  lines: z.array(z.string()),
  styled: z.optional(z.array(z.array(styledText))),
  /** The lines that have scrolled off the top. */
  scrollback: z.optional(z.array(z.string())),
  /** It changes whenever the screen may have. Absent once the program has ended. */
  revision: z.optional(z.number()),
  /** Absent while it is hidden. */
  cursor: z.optional(z.object({ col: z.number(), row: z.number() })),
});
export type Screen = z.infer<typeof terminalScreen>;
/** With `since`, the answer waits a while for another revision than that. */
export type ScreenParts = { styled?: boolean; scrollback?: boolean; since?: number };

/** What a viewer writes to its terminal next. A `fresh` one replaces all that came before. */
export const terminalOutput = z.object({
  data: z.string(),
  fresh: isOn,
  ending: z.optional(terminalEnding),
});
export type Output = z.infer<typeof terminalOutput>;

/** A terminal's answers to colour queries, by what was asked: `11` is the background, `4;1` red. */
export const terminalColours = z.record(
  z.string().check(z.regex(/^(1[01]|4;\d{1,2})$/)),
  z.string().check(z.regex(/^rgba?:[\da-f/]{5,19}$/i)),
);
export type Colours = z.infer<typeof terminalColours>;

export function describeTerminalEnding({ code, signal, wasClosed }: TerminalEnding): string {
  if (wasClosed) return 'was closed';
  if (signal) return `was ended by ${signal}`;
  return code === undefined ? 'was cut off' : `exited with code ${code}`;
}
