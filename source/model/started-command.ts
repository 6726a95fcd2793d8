import * as z from 'zod/mini';

/** One of `[commands]` that is running in a worktree, or that has failed there. */
export const startedCommand = z.object({
  name: z.string(),
  /** Those on which it listens now. */
  ports: z.array(z.number()),
  /** How it ended, such as "exited with code 1". */
  failure: z.optional(z.string()),
});
export type StartedCommand = z.infer<typeof startedCommand>;

/** "dev:20000", "watch" or "dev failed". */
export function commandCell({ name, ports, failure }: StartedCommand): string {
  if (failure) return `${name} failed`;
  return ports.length > 0 ? `${name}:${ports[0]}` : name;
}

export function describeCommand({ name, ports, failure }: StartedCommand): string {
  return `${name} ${failure ?? (ports.length > 0 ? `listens on ${ports.join(', ')}` : 'is running')}`;
}
