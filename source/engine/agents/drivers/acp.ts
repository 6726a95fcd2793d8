import {
  type AnyMessage,
  client,
  type PromptRequest,
  type PromptResponse,
  RequestError,
} from '@agentclientprotocol/sdk';
import * as z from 'zod/mini';
import manifest from '../../../../package.json' with { type: 'json' };
import { failed, reportedError, SUCCESS } from '../outcomes.ts';
import { actionOf } from './acp-calls.ts';
import { answerRequest } from './acp-permissions.ts';
import { describeRefusal, isSignedOut, openSession } from './acp-session.ts';
import { UpdateReader } from './acp-updates.ts';
import { wireTo } from './acp-wire.ts';
import { type Peer, type Protocol, runDialogue } from './dialogue.ts';
import type { Launch, Outcome, Turn } from './driver.ts';

/** `announcesWrites`: it calls `fs/write_text_file` unasked for a file that it writes itself, and fusses at a refusal. */
type AcpLaunch = Launch & { announcesWrites?: boolean };

/** Agents send this, though it is not yet in the stable protocol. */
const withUsage = z.object({
  usage: z.object({
    inputTokens: z.number(),
    outputTokens: z.number(),
    totalTokens: z.nullish(z.number()),
    cachedReadTokens: z.nullish(z.number()),
    cachedWriteTokens: z.nullish(z.number()),
  }),
});
type Usage = z.infer<typeof withUsage>['usage'];

const EARLY_STOPS = new Map([
  ['max_tokens', 'stopped at its limit of tokens'],
  ['max_turn_requests', 'stopped at its limit of requests for one turn'],
  ['refusal', 'refused to go on'],
  ['cancelled', 'cancelled the turn'],
]);

/** The Agent Client Protocol. Each turn has a process of its own, which loads the conversation so far. */
export function driveAcp(turn: Turn, launch: AcpLaunch = { args: [] }): Promise<Outcome> {
  return runDialogue(turn, launch, (peer) => speakAcp(turn, launch, peer));
}

function speakAcp(turn: Turn, { announcesWrites }: AcpLaunch, peer: Peer): Protocol<AnyMessage> {
  const updates = new UpdateReader(turn, peer.silence);
  const wire = wireTo(peer);
  // Set once the prompt is on its way. Updates before that are the replay of earlier turns.
  let sessionId: string | undefined;
  let isGone = false;
  const app = client({ name: manifest.name })
    .onNotification('session/update', ({ params }) => {
      if (params.sessionId === sessionId) updates.show(params.update);
    })
    .onRequest('session/request_permission', ({ params: { toolCall, options } }) =>
      peer.silence.during(answerRequest(turn, actionOf(updates.callOf(toolCall), turn), options)),
    );
  if (announcesWrites) app.onRequest('fs/write_text_file', () => ({}));
  const connection = app.connect(wire);
  const { agent } = connection;
  void peer.gone.then(() => {
    isGone = true;
  });

  const converse = async (): Promise<Outcome> => {
    sessionId = await openSession(agent, turn);
    turn.signal.throwIfAborted();
    turn.conversation.remember(sessionId);
    const prompt = [{ type: 'text' as const, text: turn.conversation.prompt() }];
    const answer = await agent.request<PromptResponse, PromptRequest>('session/prompt', {
      sessionId,
      prompt,
    });
    const { stopReason } = answer;
    const usage = z.safeParse(withUsage, answer).data?.usage;
    if (usage) turn.count(tokensOf(usage));
    if (stopReason === 'end_turn') return SUCCESS;
    return failed(EARLY_STOPS.get(stopReason) ?? `stopped early (${stopReason})`);
  };
  const explain = (error: unknown) => {
    if (error instanceof RequestError)
      return reportedError(turn.agent, describeRefusal(error), isSignedOut(error));
    if (!isGone) throw error;
    return undefined;
  };
  return {
    receive: wire.receive,
    outcome: converse().catch(explain),
    cancel() {
      if (sessionId !== undefined) agent.notify('session/cancel', { sessionId }).catch(() => {});
      return sessionId !== undefined;
    },
  };
}

/** Some agents count cached input apart, which shows in their total. */
function tokensOf({ inputTokens, outputTokens, totalTokens, cachedReadTokens, cachedWriteTokens }: Usage) {
  const withCache = inputTokens + (cachedReadTokens ?? 0) + (cachedWriteTokens ?? 0);
  return {
    inputTokens: withCache + outputTokens <= (totalTokens ?? 0) ? withCache : inputTokens,
    outputTokens,
  };
}
