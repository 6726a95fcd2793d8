import { randomUUID } from 'node:crypto';
import { reportedError, SUCCESS } from '../outcomes.ts';
import { actionOf, type Block, type ClaudeEvent, describeCall, tokensOf } from './claude-events.ts';
import type { Peer, Protocol } from './dialogue.ts';
import type { Outcome, Turn } from './driver.ts';

/** A first refusal may only mean that its token needs renewing. Left alone, it tries for minutes. */
const MAX_SIGN_IN_TRIES = 3;

/** One process of Claude Code, from our prompt to its last result. */
export class ClaudeTurn implements Protocol<ClaudeEvent> {
  readonly outcome: Promise<Outcome | undefined>;
  error: string | undefined;
  hasEndedUnbegun = false;
  readonly #turn: Turn;
  readonly #peer: Peer;
  readonly #questions = new Map<unknown, AbortController>();
  #finish: (outcome: Outcome | undefined) => void = () => {};
  #result: Outcome | undefined;
  #background: NonNullable<ClaudeEvent['tasks']> = [];
  #hasBegun = false;
  #isBusy = false;
  #isSignedOut = false;
  #lastText: string | undefined;

  constructor(turn: Turn, peer: Peer) {
    this.#turn = turn;
    this.#peer = peer;
    this.outcome = new Promise((resolve) => {
      this.#finish = resolve;
    });
    void peer.gone.then(() => {
      this.hasEndedUnbegun = !this.#hasBegun && !peer.wasGivenUp();
      this.#finish(this.#hasHelpers() ? undefined : this.#result);
    });
    peer.send({ type: 'user', message: { role: 'user', content: turn.conversation.prompt() } });
  }

  cancel(): boolean {
    this.#peer.send({ type: 'control_request', request_id: randomUUID(), request: { subtype: 'interrupt' } });
    return this.#hasBegun;
  }

  receive(event: ClaudeEvent): boolean {
    const { type, message } = event;
    if (type === 'system') this.#follow(event);
    else if (type === 'result') this.#conclude(event);
    else if (type === 'control_request') this.#answer(event);
    else if (type === 'control_cancel_request') this.#questions.get(event.request_id)?.abort();
    else if (type === 'assistant' || type === 'user') {
      if (type === 'assistant') this.#isSignedOut = event.error === 'authentication_failed';
      const content = message?.content ?? [];
      for (const block of typeof content === 'string' ? [] : content) this.#show(type, block);
    } else return type === 'control_response' || (typeof type === 'string' && 'session_id' in event);
    return true;
  }

  #follow({ subtype, session_id, state, tasks, attempt = 0, error }: ClaudeEvent): void {
    if (subtype === 'init' && typeof session_id === 'string') {
      this.#hasBegun = true;
      this.#result = undefined;
      this.#turn.conversation.remember(session_id);
    } else if (subtype === 'api_retry' && error === 'authentication_failed' && attempt >= MAX_SIGN_IN_TRIES) {
      this.#finish(reportedError(this.#turn.agent, "the model's server refuses its credentials", true));
    } else if (subtype === 'api_retry') {
      this.#turn.turnOutput.line('system', `The model's server refused (${error}); retry ${attempt}.`);
    } else if (subtype === 'background_tasks_changed') {
      this.#background = [...(tasks ?? [])];
    } else if (subtype === 'session_state_changed') {
      this.#isBusy = state !== 'idle';
      if (!this.#isBusy && this.#result && !this.#hasHelpers()) this.#finish(this.#result);
    }
  }

  #show(speaker: string, block: Block): void {
    const { turnOutput } = this.#turn;
    if (block.type === 'tool_result') this.#peer.silence.excuse(block.tool_use_id, false);
    if (block.type === 'tool_use') {
      turnOutput.line('tool', describeCall(block));
      if (block.name === 'Bash') this.#peer.silence.excuse(block.id, true);
    } else if (speaker === 'assistant' && block.type === 'text' && block.text) {
      turnOutput.line('agent', block.text);
      this.#lastText = block.text;
    }
  }

  #conclude({
    subtype,
    is_error,
    result,
    errors,
    usage,
    total_cost_usd,
    api_error_status,
  }: ClaudeEvent): void {
    const { agent, conversation, turnOutput, count } = this.#turn;
    if (this.#hasBegun && usage) count(tokensOf(usage));
    // An early failure reports 0, whatever went before.
    if (total_cost_usd) conversation.reportCost(total_cost_usd);
    if (is_error || subtype?.startsWith('error')) {
      this.error = result || errors?.join(' ') || subtype || 'it gave no reason';
      this.#finish(reportedError(agent, this.error, this.#isSignedOut || api_error_status === 401));
      return;
    }
    if (result && result !== this.#lastText) turnOutput.line('agent', result);
    this.#hasBegun = true;
    this.#result = SUCCESS;
    // A helper in the background may still ask and edit, and its report brings a further result.
    if (this.#hasHelpers()) return;
    for (const { description } of this.#background)
      turnOutput.line(
        'system',
        `"${description}" was still running in the background, and ends with the turn.`,
      );
    if (!this.#isBusy || this.#background.length > 0) this.#finish(SUCCESS);
  }

  #hasHelpers(): boolean {
    return this.#background.some(({ task_type }) => /agent|workflow/.test(task_type));
  }

  #answer({ request_id, request }: ClaudeEvent): void {
    const { send, silence } = this.#peer;
    const reply = (response: object) =>
      send({ type: 'control_response', response: { request_id, ...response } });
    if (request?.subtype !== 'can_use_tool') {
      reply({ subtype: 'error', error: 'Not supported' });
      return;
    }
    const action = actionOf(request);
    const withdrawal = new AbortController();
    this.#questions.set(request_id, withdrawal);
    void silence.during(this.#turn.permissions.allows(action, withdrawal)).then((isAllowed) => {
      this.#questions.delete(request_id);
      const response = isAllowed
        ? { behavior: 'allow', updatedInput: request.input }
        : {
            behavior: 'deny',
            message: 'Permission was refused. Do not work around that; say what you needed.',
          };
      if (!withdrawal.signal.aborted) reply({ subtype: 'success', response });
    });
  }
}
