import * as z from 'zod/mini';

/** A script or a named command of a repository. `name` is the script's path, or "commands.NAME". */
export const runnable = z.object({
  name: z.string(),
  text: z.string(),
  digest: z.string(),
  state: z.enum(['trusted', 'new', 'changed']),
});
export type Runnable = z.infer<typeof runnable>;

/** All that a repository would run, as a person is shown it. */
export const trustQuestion = z.object({ repoRoot: z.string(), items: z.array(runnable) });
export type TrustQuestion = z.infer<typeof trustQuestion>;

/** A caller with a person at hand, and the digests that this person has turned down since connecting. */
export type TrustPrompt = { declined: Set<string> };

export const headingOf = ({ name, state }: Runnable) =>
  `${name} (${state === 'trusted' ? 'unchanged' : state})`;
