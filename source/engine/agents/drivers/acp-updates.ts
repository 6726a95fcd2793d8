import type { ContentBlock, SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import * as z from 'zod/mini';
import { quote } from '../outcomes.ts';
import { type Call, updatedCall, wholeTitle } from './acp-calls.ts';
import type { Turn } from './driver.ts';
import type { Silence } from './silence.ts';

const MAX_TITLE = 2000;
const MAX_OPEN_CALLS = 200;
const MAX_CALL_TEXT = 100_000;

/** A call whose input the model is still writing. */
const unfinished = z.object({
  status: z.literal('pending'),
  rawInput: z.strictObject({ cwd: z.optional(z.string()) }),
});

const shown = z.object({
  update: z.object({
    sessionUpdate: z.enum([
      'agent_message_chunk',
      'tool_call',
      'tool_call_update',
      'plan',
      'notice',
      'usage_update',
    ]),
  }),
});

export const isShown = (params: unknown): boolean => z.safeParse(shown, params).success;

/** Turns an ACP agent's updates into transcript text, and follows its tool calls. */
export class UpdateReader {
  readonly #turn: Turn;
  readonly #silence: Silence;
  readonly #calls = new Map<string, Call & { isUnshown: boolean }>();

  constructor(turn: Turn, silence: Silence) {
    this.#turn = turn;
    this.#silence = silence;
  }

  show(update: SessionUpdate): void {
    const { turnOutput, conversation } = this.#turn;
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        turnOutput.text(textOf(update.content));
        break;
      case 'tool_call':
      case 'tool_call_update':
        this.#follow(update, update.sessionUpdate === 'tool_call');
        break;
      case 'plan':
        for (const { status, content } of update.entries)
          turnOutput.line('tool', `[${status === 'completed' ? 'x' : ' '}] ${content}`);
        break;
      case 'notice':
        turnOutput.line('agent', [update.title, update.description].filter(Boolean).join(': '));
        break;
      case 'usage_update':
        if (update.cost?.currency === 'USD') conversation.reportCost(update.cost.amount);
    }
  }

  callOf(update: ToolCallUpdate): Call {
    return updatedCall(this.#calls.get(update.toolCallId), update);
  }

  #follow(update: ToolCallUpdate, isNew: boolean): void {
    const { turnOutput, cwd } = this.#turn;
    const { toolCallId: id, status } = update;
    const call = this.callOf(update);
    const isOpen = status !== 'failed' && status !== 'completed';
    const isUnshown = isNew && z.safeParse(unfinished, update).success;
    if (isNew ? !isUnshown : this.#calls.get(id)?.isUnshown) turnOutput.line('tool', shortTitle(call, cwd));
    if (status === 'failed') turnOutput.line('tool', `${shortTitle(call, cwd)}: failed${causeOf(update)}`);
    if (id.length > MAX_TITLE) return;
    this.#silence.excuse(id, isOpen && call.kind === 'execute');
    if (!isOpen) this.#calls.delete(id);
    else this.#calls.set(id, { ...bounded(call), isUnshown });
    const [oldest = ''] = this.#calls.keys();
    if (this.#calls.size > MAX_OPEN_CALLS) this.#calls.delete(oldest);
  }
}

/** What is cut is still too long for a person to be asked about. */
function bounded(call: Call): Call {
  const text = JSON.stringify(call);
  return text.length > MAX_CALL_TEXT
    ? { title: Buffer.from(text).toString('utf8', 0, MAX_CALL_TEXT), paths: [] }
    : call;
}

function causeOf({ content }: ToolCallUpdate): string {
  const part = content?.find((part) => part.type === 'content');
  return part ? ` (${quote(textOf(part.content))})` : '';
}

function shortTitle(call: Call, cwd: string): string {
  const title = wholeTitle(call, cwd);
  return title.length > MAX_TITLE ? `${title.slice(0, MAX_TITLE)}… (cut short)` : title;
}

function textOf(content: ContentBlock): string {
  if (content.type === 'text') return content.text;
  return content.type === 'resource_link' ? content.uri : `[${content.type}]`;
}
