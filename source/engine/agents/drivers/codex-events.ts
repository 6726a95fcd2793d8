import type { Usage } from '../../../model/session.ts';
import type { Peer } from './dialogue.ts';
import type { Turn } from './driver.ts';

export type Item = {
  type: string;
  id: string;
  text?: string;
  command?: string;
  server?: string;
  tool?: string;
  query?: string;
  changes?: { path: string; kind?: { move_path?: string | null } }[];
};
export type CodexError = {
  message: string;
  additionalDetails?: string | null;
  codexErrorInfo?: string | Record<string, { httpStatusCode?: number }> | null;
};
export type CodexEvent = {
  threadId?: string;
  requestId?: number | string;
  item?: Item;
  turn?: { status: string; error?: CodexError | null };
  error?: CodexError;
  willRetry?: boolean;
  message?: string;
  tokenUsage?: { total: Usage; last: Usage };
};

const MAX_REMEMBERED = 200;

/** Turns Codex's notifications into transcript text and usage. */
export class EventReader {
  readonly #turn: Turn;
  readonly #peer: Peer;
  readonly #edits = new Map<unknown, string[]>();
  /** Each thread's tokens so far, earlier turns included. */
  readonly #totals = new Map<unknown, Usage>();
  #hasBegun = false;

  constructor(turn: Turn, peer: Peer) {
    this.#turn = turn;
    this.#peer = peer;
  }

  /** A request to change files names only its item. */
  editsOf(itemId: unknown): string[] {
    return this.#edits.get(itemId) ?? [];
  }

  read(method: string, { threadId, item, error, willRetry, message, tokenUsage }: CodexEvent): void {
    const { turnOutput } = this.#turn;
    if (method === 'turn/started') this.#hasBegun = true;
    else if (method === 'item/started' && item) this.#begin(item);
    else if (method === 'item/completed' && item) this.#end(item);
    else if (method === 'error' && willRetry && error) turnOutput.line('system', describeError(error));
    else if (method === 'warning' && message) turnOutput.line('system', message);
    else if (method === 'thread/tokenUsage/updated' && tokenUsage) this.#count(threadId, tokenUsage);
  }

  #begin({ type, id, command, server, tool, query, changes }: Item): void {
    const paths = changes?.flatMap(({ path, kind }) => (kind?.move_path ? [path, kind.move_path] : path));
    if (paths && this.#edits.size < MAX_REMEMBERED) this.#edits.set(id, paths);
    if (type === 'commandExecution') this.#peer.silence.excuse(id, true);
    const action = paths ? `Edit ${paths.join(', ')}` : (command ?? query ?? [server, tool].join(' ').trim());
    if (action) this.#turn.turnOutput.line('tool', action);
  }

  #end({ type, id, text }: Item): void {
    this.#edits.delete(id);
    this.#peer.silence.excuse(id, false);
    if (type === 'agentMessage' && text) this.#turn.turnOutput.line('agent', text);
  }

  #count(threadId: unknown, { total, last }: NonNullable<CodexEvent['tokenUsage']>): void {
    const before = this.#totals.get(threadId);
    if (before || this.#totals.size < MAX_REMEMBERED) this.#totals.set(threadId, total);
    const gain = (key: 'inputTokens' | 'outputTokens') => (before ? total[key] - before[key] : last[key]);
    if (this.#hasBegun)
      this.#turn.count({ inputTokens: gain('inputTokens'), outputTokens: gain('outputTokens') });
  }
}

export function describeError({ message, additionalDetails }: CodexError): string {
  return [message, additionalDetails].filter(Boolean).join(' ');
}

export function isUnauthorized({ codexErrorInfo: info }: CodexError): boolean {
  if (typeof info === 'string') return info === 'unauthorized';
  return Object.values(info ?? {}).some((detail) => detail?.httpStatusCode === 401);
}
