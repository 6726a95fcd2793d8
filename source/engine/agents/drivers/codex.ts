import manifest from '../../../../package.json' with { type: 'json' };
import { failed, quote, reportedError, SUCCESS, versionHint } from '../outcomes.ts';
import { type CodexEvent, describeError, EventReader, isUnauthorized } from './codex-events.ts';
import { type CodexRequest, questionOf } from './codex-requests.ts';
import { Calls, Refusal, type RpcMessage } from './codex-rpc.ts';
import { type Peer, type Protocol, runDialogue } from './dialogue.ts';
import type { Driver, Outcome, Tools, Turn } from './driver.ts';

type Message = RpcMessage<CodexEvent & CodexRequest>;
type Opened = { thread: { id: string } };

const METHOD_NOT_FOUND = { code: -32601, message: 'Not supported' };

export const driveCodex: Driver = (turn) =>
  runDialogue(turn, { args: ['app-server'] }, (peer) => speakCodex(turn, peer));

function speakCodex(turn: Turn, peer: Peer): Protocol<Message> {
  const calls = new Calls(peer);
  const events = new EventReader(turn, peer);
  const questions = new Map<unknown, AbortController>();
  let threadId: string | undefined;
  let turnId: string | undefined;
  let finish: (outcome: Outcome) => void;
  const finished = new Promise<Outcome>((resolve) => {
    finish = resolve;
  });

  const converse = async (): Promise<Outcome> => {
    await calls.call('initialize', { clientInfo: { name: manifest.name, version: manifest.version } });
    peer.send({ method: 'initialized' });
    if (await isSignedOut(calls)) return reportedError(turn.agent, 'it has no account', true);
    threadId = await openThread(calls, turn);
    turn.signal.throwIfAborted();
    const input = [{ type: 'text', text: turn.conversation.prompt() }];
    turn.conversation.remember(threadId);
    turnId = (await calls.call<{ turn: { id: string } }>('turn/start', { threadId, input })).turn.id;
    return finished;
  };
  const answer = (id: unknown, method: string, params: CodexRequest) => {
    const question = questionOf(method, params, { cwd: turn.cwd, events });
    if (!question?.action)
      return peer.send(question ? { id, result: question.no } : { id, error: METHOD_NOT_FOUND });
    const withdrawal = new AbortController();
    questions.set(id, withdrawal);
    void peer.silence.during(turn.permissions.allows(question.action, withdrawal)).then((isAllowed) => {
      questions.delete(id);
      if (!withdrawal.signal.aborted) peer.send({ id, result: isAllowed ? question.yes : question.no });
    });
  };
  const explain = (error: unknown) => {
    if (!(error instanceof Refusal)) throw error;
    return failed(`failed: ${quote(error.message)}${versionHint(turn.agent)}`);
  };
  return {
    // What it said just before it ended is handled first.
    outcome: Promise.race([
      converse().catch(explain),
      peer.gone.then(() => new Promise<undefined>((resolve) => setImmediate(resolve, undefined))),
    ]),
    receive(message) {
      const { id, method, params = {} } = message;
      if (typeof method !== 'string') return calls.receive(message);
      if (id !== undefined) answer(id, method, params);
      else if (method === 'serverRequest/resolved') questions.get(params.requestId)?.abort();
      // Its helpers have threads of their own.
      else if (method === 'turn/completed' && params.threadId === threadId) finish(outcomeOf(turn, params));
      else events.read(method, params);
      return true;
    },
    cancel() {
      if (turnId !== undefined) calls.call('turn/interrupt', { threadId, turnId }).catch(() => {});
      return turnId !== undefined;
    },
  };
}

/** Codex would otherwise try its server for a long time before it said so. */
async function isSignedOut(calls: Calls): Promise<boolean> {
  const status = await calls
    .call<{ account?: object | null; requiresOpenaiAuth?: boolean }>('account/read', {})
    .catch(() => undefined);
  return status?.requiresOpenaiAuth === true && !status.account;
}

async function openThread(calls: Calls, { conversation, cwd, level, tools }: Turn): Promise<string> {
  const server = tools && { [`mcp_servers.${tools.name}`]: serverSettings(tools) };
  const settings = {
    approvalPolicy: 'on-request',
    approvalsReviewer: 'user',
    sandbox: level === 'ask' ? 'read-only' : 'workspace-write',
    config: server,
  };
  if (conversation.id !== undefined) {
    try {
      const params = { ...settings, cwd, threadId: conversation.id, excludeTurns: true };
      return (await calls.call<Opened>('thread/resume', params)).thread.id;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      conversation.lose(error.message);
    }
  }
  // Given a `cwd` here, Codex would write into the user's config.toml that the repository is trusted.
  return (await calls.call<Opened>('thread/start', settings)).thread.id;
}

export function serverSettings({ command, args, env }: Tools) {
  return { command, args, env, default_tools_approval_mode: 'approve' };
}

function outcomeOf({ agent }: Turn, { turn }: CodexEvent): Outcome {
  if (turn?.error) return reportedError(agent, describeError(turn.error), isUnauthorized(turn.error));
  return turn?.status === 'completed' ? SUCCESS : failed(`stopped early (${turn?.status})`);
}
