import { dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { suggestedTask } from '../../model/suggestion.ts';

// What `coppice mcp` and a running turn say to each other: one JSON request and one answer a connection.

export const CONFIG_VARIABLE = 'COPPICE_MCP_CONFIG';
export const MAX_REQUEST_BYTES = 256 * 1024;

/** They lie beside the `mcpServers` file, so that no command line or environment holds the credential. */
export function turnFiles(configFile: string) {
  const folder = dirname(configFile);
  return { socket: join(folder, 'socket'), credential: join(folder, 'credential') };
}

const upTo = (most: number) => z.string().check(z.maxLength(most));
const { title, prompt, tldr } = suggestedTask.shape;

export const spawnTaskInput = z.object({
  title: title.check(z.describe('A short imperative title, which also names the new worktree.')),
  prompt: prompt.check(z.describe('The whole task, for an agent that has not seen this conversation.')),
  tldr: tldr.check(z.describe('A sentence or two that tell the person why it is worth doing.')),
  cwd: z
    .optional(upTo(4096).check(z.regex(/^\/[^\0]*$/, 'must be an absolute path')))
    .check(z.describe("The project's absolute path, if it is not this one.")),
});

export const dismissTaskInput = z.object({
  task_id: upTo(128).check(z.describe('The id that spawn_task gave.')),
  reason: z.optional(upTo(1024)),
});

export const toolRequest = z.discriminatedUnion('tool', [
  z.object({ tool: z.literal('spawn_task'), input: spawnTaskInput }),
  z.object({ tool: z.literal('dismiss_task'), input: dismissTaskInput }),
]);
export type ToolRequest = z.infer<typeof toolRequest>;

export type ToolAnswer = { result: { task_id: string; dismissed?: boolean } } | { error: string };
