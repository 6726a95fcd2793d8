import * as z from 'zod/mini';

const filled = (most: number) => z.string().check(z.trim(), z.minLength(1), z.maxLength(most));

/** What an agent says about a task; the same limits hold over MCP and on the gateway. */
export const suggestedTask = z.object({ title: filled(60), prompt: filled(32_768), tldr: filled(1024) });

export const suggestion = z.object({
  id: z.string(),
  title: z.string(),
  prompt: z.string(),
  tldr: z.string(),
  cwd: z.string(),
  sessionKey: z.string(),
  agentId: z.string(),
  createdAt: z.number(),
});
export type Suggestion = z.infer<typeof suggestion>;
