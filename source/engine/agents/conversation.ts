import { quote } from './outcomes.ts';
import type { TurnOutput } from './turn-output.ts';

type Stored = { conversation?: string; conversationCostUsd?: number };
type Setting = {
  agentId: string;
  prompt: string;
  summary(): string;
  turnOutput: TurnOutput;
  stored: Stored | undefined;
  store(changes: Stored): void;
};

/** It may become an argument of a later command. */
export const isConversationId = (id: unknown): id is string =>
  typeof id === 'string' && /^[^-\0][^\0]{0,1023}$/.test(id);

/** The agent's own conversation, as one attempt continues or replaces it. */
export class Conversation {
  /** The agent's id for it. Undefined if it has yet to begin. */
  id: string | undefined;
  /** What this attempt has cost, if that is known. */
  costUsd: number | undefined;
  readonly #setting: Setting;
  #costBefore: number | undefined;
  #loss: string | undefined;
  #isReplacement = false;

  constructor(setting: Setting) {
    this.#setting = setting;
    this.id = setting.stored?.conversation;
    this.#costBefore = setting.stored?.conversationCostUsd;
  }

  /** The stored id stays until another takes its place, in case the agent is failing for some other reason. */
  lose(cause: string): void {
    this.id = undefined;
    this.#loss = quote(cause);
    this.#isReplacement = true;
  }

  remember(id: string): void {
    if (id === this.id || !isConversationId(id)) return;
    const { agentId, turnOutput, store } = this.#setting;
    if (this.#loss !== undefined)
      turnOutput.line(
        'system',
        `${agentId} cannot continue its conversation (${this.#loss}), so this turn begins a new one, with a summary.`,
      );
    this.#loss = undefined;
    if (this.id === undefined) this.#costBefore = 0;
    this.id = id;
    store({ conversation: id, conversationCostUsd: this.#costBefore });
  }

  prompt(): string {
    const { prompt, summary } = this.#setting;
    const earlier = this.#isReplacement ? summary().trim() : '';
    if (earlier === '') return prompt;
    return [
      'Our earlier conversation in this folder was lost. This summary is background only: do not do any of it again.',
      earlier.replace(/^/gm, '> '),
      'The new message follows.',
      prompt,
    ].join('\n\n');
  }

  /** Takes the agent's figure for all that the conversation has cost so far. */
  reportCost(total: number): void {
    if (!Number.isFinite(total) || total < 0) return;
    const before = this.#costBefore;
    // A total that has shrunk was counted afresh.
    if (before !== undefined) this.costUsd = total < before ? total : total - before;
    this.#setting.store({ conversationCostUsd: total });
  }
}
