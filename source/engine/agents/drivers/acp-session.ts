import {
  type AgentCapabilities,
  type ClientContext,
  type McpServer,
  type NewSessionRequest,
  type NewSessionResponse,
  PROTOCOL_VERSION,
  RequestError,
} from '@agentclientprotocol/sdk';
import manifest from '../../../../package.json' with { type: 'json' };
import type { Tools, Turn } from './driver.ts';

const SIGNED_OUT = [RequestError.authRequired().code, 401];

export const isSignedOut = ({ code }: RequestError) => SIGNED_OUT.includes(code);

export function describeRefusal({ message, data }: RequestError): string {
  return [message, data && JSON.stringify(data)].filter(Boolean).join(' ');
}

/** Shakes hands, and continues the turn's conversation or begins one. Returns its id. */
export async function openSession(agent: ClientContext, { cwd, tools, conversation }: Turn): Promise<string> {
  const { loadSession, sessionCapabilities } = await shakeHands(agent);
  const setting = { cwd, mcpServers: tools ? [asMcpServer(tools)] : [] };
  const sessionId = conversation.id;
  if (sessionId !== undefined) {
    const method = sessionCapabilities?.resume ? 'session/resume' : loadSession && 'session/load';
    try {
      if (method) return await agent.request(method, { ...setting, sessionId }).then(() => sessionId);
      conversation.lose('it can neither load nor resume one');
    } catch (error) {
      if (!(error instanceof RequestError) || isSignedOut(error)) throw error;
      conversation.lose(describeRefusal(error));
    }
  }
  return (await agent.request<NewSessionResponse, NewSessionRequest>('session/new', setting)).sessionId;
}

async function shakeHands(agent: ClientContext): Promise<AgentCapabilities> {
  const answer = await agent.request('initialize', {
    protocolVersion: PROTOCOL_VERSION,
    clientInfo: { name: manifest.name, version: manifest.version },
    clientCapabilities: {},
  });
  if (answer.protocolVersion !== PROTOCOL_VERSION)
    throw new Error(`it speaks ACP version ${answer.protocolVersion}, not ${PROTOCOL_VERSION}`);
  return answer.agentCapabilities ?? {};
}

function asMcpServer({ name, command, args, env }: Tools): McpServer {
  return { name, command, args, env: Object.entries(env).map(([name, value]) => ({ name, value })) };
}
