import { CoppiceError } from '../../model/errors.ts';
import type { Broadcast } from '../../model/events.ts';
import type { Suggestion } from '../../model/suggestion.ts';

const MAX_PENDING = 100;
const MAX_BYTES = 2 * 1024 * 1024;
const MAX_REMEMBERED = 1000;

/** The tasks that agents have suggested. They live in memory only. */
export class SuggestionBox {
  readonly #broadcast: (broadcast: Broadcast) => void;
  readonly #pending = new Map<string, Suggestion>();
  readonly #untrusted = new WeakSet<Suggestion>();
  /** The session key of each suggestion that is accepted, or being accepted. */
  readonly #accepted = new Map<string, Promise<string>>();

  constructor(broadcast: (broadcast: Broadcast) => void) {
    this.#broadcast = broadcast;
  }

  /** Oldest first. */
  list(): Suggestion[] {
    return [...this.#pending.values()].filter(({ id }) => !this.#accepted.has(id));
  }

  /** Whether it came from a caller with `operator.admin`, or a turn that one began. */
  isTrusted(suggestion: Suggestion): boolean {
    return !this.#untrusted.has(suggestion);
  }

  add(suggestion: Suggestion, { trusted }: { trusted: boolean }): void {
    const all = [...this.#pending.values(), suggestion];
    if (all.length > MAX_PENDING || Buffer.byteLength(JSON.stringify(all)) > MAX_BYTES) {
      throw new CoppiceError(
        'limit',
        `Too many suggestions are waiting (at most ${MAX_PENDING}, or 2 MiB).`,
        'Accept or dismiss some.',
      );
    }
    this.#pending.set(suggestion.id, suggestion);
    if (!trusted) this.#untrusted.add(suggestion);
    this.#announce(suggestion);
  }

  /** With `sessionKey`, only that session's own suggestion can go. */
  dismiss(taskId: string, sessionKey?: string): boolean {
    const suggestion = this.list().find(({ id }) => id === taskId);
    if (!suggestion || (sessionKey !== undefined && suggestion.sessionKey !== sessionKey)) return false;
    this.#resolve(taskId, 'dismissed');
    return true;
  }

  /** Drops one that is now on offer elsewhere. */
  forget(taskId: string): void {
    this.#pending.delete(taskId);
  }

  /** Accepting twice gives the same session. If `start` fails, the suggestion is offered again. */
  accept(taskId: string, start: (suggestion: Suggestion) => Promise<string>): Promise<string> {
    const earlier = this.#accepted.get(taskId);
    if (earlier) return earlier;
    const suggestion = this.#pending.get(taskId);
    if (!suggestion) throw new CoppiceError('not-found', `There is no pending suggestion "${taskId}".`);
    const accepting = start(suggestion).then(
      (key) => {
        this.#resolve(taskId, 'accepted');
        return key;
      },
      (error) => {
        this.#accepted.delete(taskId);
        this.#announce(suggestion);
        throw error;
      },
    );
    this.#accepted.set(taskId, accepting);
    const [oldest] = this.#accepted.keys();
    if (oldest && this.#accepted.size > MAX_REMEMBERED) this.#accepted.delete(oldest);
    return accepting;
  }

  #announce(suggestion: Suggestion): void {
    this.#broadcast({ event: 'task.suggestion', payload: { action: 'created', suggestion } });
  }

  #resolve(taskId: string, resolution: 'accepted' | 'dismissed'): void {
    this.#pending.delete(taskId);
    this.#broadcast({ event: 'task.suggestion', payload: { action: 'resolved', taskId, resolution } });
  }
}
