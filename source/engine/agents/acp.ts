import { setTimeout as sleep } from 'node:timers/promises';
import {
  type AgentCapabilities,
  type ClientContext,
  client,
  type McpServer,
  type NewSessionRequest,
  type NewSessionResponse,
  PROTOCOL_VERSION,
  type PromptRequest,
  type PromptResponse,
  RequestError,
} from '@agentclientprotocol/sdk';
import manifest from '../../../package.json' with { type: 'json' };
import { messageOf } from '../../model/errors.ts';
import type { Ending } from '../../system/supervise.ts';
import { permissionAsker } from './acp-permissions.ts';
import { UpdateReader } from './acp-updates.ts';
import { wireTo } from './acp-wire.ts';
import type { Driver, Outcome, Tools, Turn } from './driver.ts';

const HANDSHAKE_SECONDS = 120;
/** How long an agent has to act on a cancel, and to save its conversation once its input has closed. */
const GRACE_MS = 2000;
const AUTH_REQUIRED = RequestError.authRequired().code;

const EARLY_STOPS = new Map([
  ['max_tokens', 'stopped at its limit of tokens'],
  ['max_turn_requests', 'stopped at its limit of requests for one turn'],
  ['refusal', 'refused to go on'],
  ['cancelled', 'cancelled the turn'],
]);

/** The Agent Client Protocol. Each turn has a process of its own, which loads the conversation so far. */
export const driveAcp: Driver = async (turn) => {
  const running = turn.start([], { stopItself: true });
  const updates = new UpdateReader(turn.say);
  const askPermission = permissionAsker(turn, updates);
  // Set once the prompt is on its way. Updates before that are the replay of earlier turns.
  let sessionId: string | undefined;
  running.stderr.setEncoding('utf8').on('data', (text: string) => updates.text(text));
  const connection = client({ name: manifest.name })
    .onNotification('session/update', ({ params }) => {
      if (params.sessionId === sessionId) updates.show(params.update);
    })
    .onRequest('session/request_permission', ({ params }) => askPermission(params))
    .connect(wireTo(running, (line) => updates.line('agent', line)));
  const { agent } = connection;

  const cancel = () => {
    if (sessionId === undefined) return running.stop();
    agent.notify('session/cancel', { sessionId }).catch(() => {});
    setTimeout(running.stop, GRACE_MS).unref();
  };
  const converse = async (): Promise<Outcome> => {
    sessionId = await openSession(agent, turn, await shakeHands(agent), updates);
    turn.signal.throwIfAborted();
    turn.rememberConversation(sessionId);
    const prompt = [{ type: 'text' as const, text: turn.prompt }];
    const { stopReason } = await agent.request<PromptResponse, PromptRequest>('session/prompt', {
      sessionId,
      prompt,
    });
    if (stopReason === 'end_turn') return { kind: 'exit', code: 0 };
    return { kind: 'failed', reason: EARLY_STOPS.get(stopReason) ?? `stopped early (${stopReason})` };
  };

  turn.signal.addEventListener('abort', cancel);
  let ending: Ending | undefined;
  void running.ended.then((how) => {
    ending = how;
  });
  const outcome = await converse().catch((error) => explain(error, turn, ending));
  turn.signal.removeEventListener('abort', cancel);
  running.stdin.end();
  await Promise.race([running.ended, sleep(GRACE_MS, undefined, { ref: false })]);
  running.stop();
  connection.close();
  await running.ended;
  updates.endLine();
  return turn.signal.aborted ? { kind: 'stopped' } : outcome;
};

async function shakeHands(agent: ClientContext): Promise<AgentCapabilities> {
  const silence = sleep(HANDSHAKE_SECONDS * 1000, undefined, { ref: false });
  const answer = await Promise.race([
    agent.request('initialize', {
      protocolVersion: PROTOCOL_VERSION,
      clientInfo: { name: manifest.name, version: manifest.version },
      clientCapabilities: {},
    }),
    silence,
  ]);
  if (!answer) throw new Error(`it did not answer the ACP handshake in ${HANDSHAKE_SECONDS} seconds`);
  if (answer.protocolVersion !== PROTOCOL_VERSION)
    throw new Error(`it speaks ACP version ${answer.protocolVersion}, not ${PROTOCOL_VERSION}`);
  return answer.agentCapabilities ?? {};
}

async function openSession(
  agent: ClientContext,
  { cwd, tools, conversation, agent: { id } }: Turn,
  { loadSession, sessionCapabilities }: AgentCapabilities,
  updates: UpdateReader,
): Promise<string> {
  const place = { cwd, mcpServers: tools ? [asMcpServer(tools)] : [] };
  if (conversation !== undefined) {
    const method = sessionCapabilities?.resume ? 'session/resume' : loadSession && 'session/load';
    let cause = 'it can neither load nor resume one';
    try {
      if (method)
        return await agent.request(method, { ...place, sessionId: conversation }).then(() => conversation);
    } catch (error) {
      if (!(error instanceof RequestError) || error.code === AUTH_REQUIRED) throw error;
      cause = describeRefusal(error);
    }
    updates.line(
      'system',
      `${id} cannot continue its conversation (${cause}), so this turn begins a new one.`,
    );
  }
  return (await agent.request<NewSessionResponse, NewSessionRequest>('session/new', place)).sessionId;
}

function asMcpServer({ name, command, args, env }: Tools): McpServer {
  return { name, command, args, env: Object.entries(env).map(([name, value]) => ({ name, value })) };
}

/** `ending` is there if the process had already ended. */
function explain(error: unknown, { agent }: Turn, ending: Ending | undefined): Outcome {
  const failed = (reason: string) => ({ kind: 'failed' as const, reason });
  if (error instanceof RequestError) {
    const remedy = `Run "${agent.interactive.join(' ')}" to sign in, then try again`;
    return error.code === AUTH_REQUIRED
      ? failed(`is not signed in (${describeRefusal(error)}). ${remedy}`)
      : failed(`failed: ${describeRefusal(error)}`);
  }
  if (!ending) return failed(`failed: ${messageOf(error)}`);
  return ending.kind === 'exit' && ending.code === 0 ? failed('exited before it had answered') : ending;
}

function describeRefusal({ message, data }: RequestError): string {
  return [message, data && JSON.stringify(data)].filter(Boolean).join(' ').slice(0, 1000);
}
