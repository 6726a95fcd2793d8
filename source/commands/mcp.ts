import { CONFIG_VARIABLE } from '../engine/agents/tool-calls.ts';
import { serveTools } from '../gateway/mcp.ts';
import { CoppiceError } from '../model/errors.ts';
import type { Handler } from './command.ts';

const WHEN = 'Coppice hands it to an agent for one turn, while a UI is attached.';

export const mcp: Handler = async ({ host, signal }) => {
  if (process.stdin.isTTY)
    throw new CoppiceError('usage', 'This is an MCP server, for agents to start.', WHEN);
  const configFile = host.env[CONFIG_VARIABLE] || undefined;
  // An agent that has it in its own settings still gets a server that works.
  if (!configFile) process.stderr.write(`coppice: this server has no tools outside a turn. ${WHEN}\n`);
  const server = serveTools(configFile);
  await new Promise((done) => {
    process.stdin.once('end', done).once('close', done);
    signal.addEventListener('abort', done);
  });
  await server.close();
  return undefined;
};
