import type { ContentBlock, SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import * as z from 'zod/mini';
import type { TranscriptItem } from '../../model/session.ts';
import type { Turn } from './driver.ts';

const MAX_TITLE = 2000;
const MAX_OPEN_CALLS = 200;

const shown = z.object({
  update: z.object({
    sessionUpdate: z.enum(['agent_message_chunk', 'tool_call', 'tool_call_update', 'plan', 'notice']),
  }),
});

export const isShown = (params: unknown): boolean => z.safeParse(shown, params).success;

/** Turns an ACP agent's updates into transcript text. */
export class UpdateReader {
  readonly #say: Turn['say'];
  readonly #titles = new Map<string, string>();
  #midLine = false;

  constructor(say: Turn['say']) {
    this.#say = say;
  }

  show(update: SessionUpdate): void {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        this.text(textOf(update.content));
        break;
      case 'tool_call':
        this.line('tool', this.titleOf(update));
        this.#follow(update);
        break;
      case 'tool_call_update':
        this.#follow(update);
        break;
      case 'plan':
        for (const { status, content } of update.entries)
          this.line('tool', `[${status === 'completed' ? 'x' : ' '}] ${content}`);
        break;
      case 'notice':
        this.line('agent', [update.title, update.description].filter(Boolean).join(': '));
    }
  }

  /** Only a call's first message needs to carry its title. */
  titleOf({ toolCallId, title }: ToolCallUpdate): string {
    const full = title || this.#titles.get(toolCallId) || 'A tool call';
    return full.length > MAX_TITLE ? `${full.slice(0, MAX_TITLE)}… (cut short)` : full;
  }

  text(text: string): void {
    if (text === '') return;
    this.#say('agent', text);
    this.#midLine = !text.endsWith('\n');
  }

  line(role: TranscriptItem['role'], text: string): void {
    this.endLine();
    this.#say(role, `${text}\n`);
  }

  endLine(): void {
    if (this.#midLine) this.text('\n');
  }

  #follow(call: ToolCallUpdate): void {
    const { toolCallId, status } = call;
    if (status === 'failed') this.line('tool', `${this.titleOf(call)}: failed`);
    if (status === 'failed' || status === 'completed') this.#titles.delete(toolCallId);
    else if (toolCallId.length < MAX_TITLE) this.#titles.set(toolCallId, this.titleOf(call));
    const [oldest = ''] = this.#titles.keys();
    if (this.#titles.size > MAX_OPEN_CALLS) this.#titles.delete(oldest);
  }
}

function textOf(content: ContentBlock): string {
  if (content.type === 'text') return content.text;
  return content.type === 'resource_link' ? content.uri : `[${content.type}]`;
}
