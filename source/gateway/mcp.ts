import fs from 'node:fs';
import { connect } from 'node:net';
import { json } from 'node:stream/consumers';
import { type CallToolResult, McpServer, type StandardSchemaWithJSON } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod/mini';
import english from 'zod/v4/locales/en.js';
import manifest from '../../package.json' with { type: 'json' };
import {
  dismissTaskInput,
  spawnTaskInput,
  type ToolAnswer,
  type ToolRequest,
  turnFiles,
} from '../engine/agents/tool-calls.ts';
import { hasCode, messageOf } from '../model/errors.ts';

const SPAWN_TASK = `Suggest follow-up work that is outside your present task, such as a bug that you noticed \
on the way. This starts nothing: a person decides whether it gets a session and a worktree of its own. \
Go on with your task afterwards.`;

const DISMISS_TASK = 'Withdraw a suggestion of yours that is still waiting and is no longer needed.';

/** Serves MCP on stdin and stdout. `configFile` is a turn's; without one there are no tools. */
export function serveTools(configFile: string | undefined): { close(): Promise<void> } {
  z.config(english());
  return serveStdio(() => {
    const server = new McpServer(
      { name: manifest.name, version: manifest.version },
      { capabilities: { tools: {} } },
    );
    if (configFile === undefined) return server;
    const annotations = { destructiveHint: false, openWorldHint: false };
    server.registerTool(
      'spawn_task',
      { description: SPAWN_TASK, inputSchema: withJsonSchema(spawnTaskInput), annotations },
      (input) => forward(configFile, { tool: 'spawn_task', input }),
    );
    server.registerTool(
      'dismiss_task',
      { description: DISMISS_TASK, inputSchema: withJsonSchema(dismissTaskInput), annotations },
      (input) => forward(configFile, { tool: 'dismiss_task', input }),
    );
    return server;
  });
}

/** The SDK wants a schema that can describe itself, which zod/mini leaves out. */
function withJsonSchema<Input>(schema: z.ZodMiniType<Input, Input>): StandardSchemaWithJSON<Input> {
  const describe = () => z.toJSONSchema(schema, { io: 'input' });
  return { '~standard': { ...schema['~standard'], jsonSchema: { input: describe, output: describe } } };
}

async function forward(configFile: string, request: ToolRequest): Promise<CallToolResult> {
  const answer = await askTurn(configFile, request).catch((error) => ({
    error: hasCode(error, 'ENOENT', 'ECONNREFUSED')
      ? 'The turn that offered this tool has ended.'
      : messageOf(error),
  }));
  if ('error' in answer) return { isError: true, content: [{ type: 'text', text: answer.error }] };
  return {
    structuredContent: answer.result,
    content: [{ type: 'text', text: JSON.stringify(answer.result) }],
  };
}

async function askTurn(configFile: string, request: ToolRequest): Promise<ToolAnswer> {
  const files = turnFiles(configFile);
  const credential = fs.readFileSync(files.credential, 'utf8');
  return (await json(connect(files.socket).end(JSON.stringify({ credential, ...request })))) as ToolAnswer;
}
