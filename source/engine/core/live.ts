import type { Broadcast } from '../../model/events.ts';
import { SuggestionBox } from './suggestion-box.ts';

const MAX_REMEMBERED = 1000;

/** What exists only in the memory of the process that runs the turns. */
export class Live {
  readonly suggestions: SuggestionBox;
  readonly #work = new Map<
    Promise<unknown>,
    { sessionKey: string | undefined; controller: AbortController }
  >();
  readonly #visits = new Map<string, () => Promise<unknown>>();
  readonly #sent = new Map<string, string>();
  #attached = 0;

  constructor(broadcast: (broadcast: Broadcast) => void) {
    this.suggestions = new SuggestionBox(broadcast);
  }

  /** Whether a UI that can answer suggestions and permission requests is attached to this process. */
  get isAttended(): boolean {
    return this.#attached > 0;
  }

  attach(): () => void {
    let attached = true;
    this.#attached++;
    return () => {
      if (attached) this.#attached--;
      attached = false;
    };
  }

  /** The turns that are running or queued here. */
  get turnCount(): number {
    return [...this.#work.values()].filter(({ sessionKey }) => sessionKey !== undefined).length;
  }

  /** The runs whose `chat` events this process sends by itself. */
  readonly ownRuns = new Set<string>();

  /** The sessions whose headless turn a person is following at a terminal. */
  readonly watched = new Set<string>();

  /** Whether anything that outlasts a call is under way. */
  get isBusy(): boolean {
    return this.#work.size > 0;
  }

  /** Runs work that may outlast the call that began it, so that it can be stopped and waited for. */
  track<Result>(
    sessionKey: string | undefined,
    work: (signal: AbortSignal) => Promise<Result>,
    also?: AbortSignal,
  ) {
    const controller = new AbortController();
    const abort = () => controller.abort();
    if (also?.aborted) abort();
    also?.addEventListener('abort', abort);
    const result = work(controller.signal);
    const settled: Promise<unknown> = Promise.allSettled([result]).then(() => {
      also?.removeEventListener('abort', abort);
      this.#work.delete(settled);
    });
    this.#work.set(settled, { sessionKey, controller });
    return result;
  }

  /** Stops one session's turns, or with no key everything. Returns whether there was anything to stop. */
  async stop(sessionKey?: string): Promise<boolean> {
    const chosen = [...this.#work].filter(
      ([, work]) => sessionKey === undefined || work.sessionKey === sessionKey,
    );
    for (const [, { controller }] of chosen) controller.abort();
    await Promise.all(chosen.map(([settled]) => settled));
    return chosen.length > 0;
  }

  async close(): Promise<void> {
    await this.stop();
    await Promise.allSettled([...this.#visits.keys()].map((visitId) => this.endVisit(visitId)));
  }

  /** A client that repeats a message under the same key gets the run that it already has. */
  once(sessionKey: string, idempotencyKey: string | undefined, send: () => string): string {
    if (idempotencyKey === undefined) return send();
    const key = `${sessionKey} ${idempotencyKey}`;
    const runId = this.#sent.get(key) ?? send();
    this.#sent.set(key, runId);
    const [oldest] = this.#sent.keys();
    if (oldest && this.#sent.size > MAX_REMEMBERED) this.#sent.delete(oldest);
    return runId;
  }

  /** Keeps a worktree's lock for a person who is working in it. */
  beginVisit(visitId: string, release: () => Promise<unknown>, gone: AbortSignal | undefined): void {
    const end = () => void this.endVisit(visitId).catch(() => {});
    let released: Promise<unknown> | undefined;
    this.#visits.set(visitId, () => {
      gone?.removeEventListener('abort', end);
      released ??= release().finally(() => this.#visits.delete(visitId));
      return released;
    });
    if (gone?.aborted) end();
    else gone?.addEventListener('abort', end);
  }

  async endVisit(visitId: string): Promise<boolean> {
    const release = this.#visits.get(visitId);
    await release?.();
    return release !== undefined;
  }
}
