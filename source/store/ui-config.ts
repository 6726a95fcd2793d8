import * as z from 'zod/mini';

// The tables of config.toml that only the UI reads. It checks the names of keys and actions itself.

const words = z.string().check(z.trim(), z.minLength(1));
const oneOrMore = (what: string) => z.union([words, z.array(words)], `must be ${what}`);

export const keysTable = z.record(z.string(), oneOrMore('a key in quotes, or a list of them'));

const customAction = z.strictObject({
  name: z.string().check(z.regex(/^[\p{L}\p{N}][\p{L}\p{N} _-]*$/u, 'must be a few plain words')),
  key: z.optional(oneOrMore('a key in quotes, or a list of them')),
  command: words,
  /** Waits for Enter afterwards, so that the output can be read. */
  pause: z.optional(z.boolean()),
});
export const actionsList = z.array(customAction);
export type CustomAction = z.infer<typeof customAction>;

export const uiSettings = {
  mouse: z.boolean(),
  notifications: z.boolean(),
  theme: z.enum(['auto', 'dark', 'light']),
};
