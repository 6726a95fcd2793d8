import { MAX_REQUEST_BYTES } from '../engine/agents/tool-calls.ts';
import type { Handler } from './command.ts';

// What the holder of a live agent's terminal runs.

export const takeReport: Handler = async ({ args: [key = ''], call }) => {
  await call('sessions.takeReport', { key });
  return undefined;
};

export const callTool: Handler = async ({ args: [key = ''], call }) => {
  let request = '';
  for await (const text of process.stdin.setEncoding('utf8')) {
    request += text;
    if (request.length > MAX_REQUEST_BYTES) break;
  }
  const json = await call('sessions.callTool', { key, request });
  return { json, text: () => JSON.stringify(json) };
};
