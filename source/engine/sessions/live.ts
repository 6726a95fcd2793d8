import { randomUUID } from 'node:crypto';
import { CoppiceError } from '../../model/errors.ts';
import type { Broadcast } from '../../model/events.ts';
import type { PermissionRequest } from '../../model/session.ts';
import { SuggestionBox } from './suggestion-box.ts';

const MAX_REMEMBERED = 1000;

type Question = {
  sessionKey: string;
  request: PermissionRequest;
  answer(optionId: string | undefined): void;
};

/** What exists only in the memory of the process that runs the turns. */
export class Live {
  readonly suggestions: SuggestionBox;
  readonly #changed: () => void;
  readonly #work = new Map<
    Promise<unknown>,
    { sessionKey: string | undefined; controller: AbortController }
  >();
  readonly #questions = new Set<Question>();
  readonly #visits = new Map<string, () => Promise<unknown>>();
  readonly #sent = new Map<string, string>();
  #attached = 0;

  constructor(broadcast: (broadcast: Broadcast) => void, now: () => number) {
    this.suggestions = new SuggestionBox(broadcast);
    this.#changed = () => broadcast({ event: 'sessions.changed', payload: { ts: now() } });
  }

  /** Whether a UI that can answer suggestions and permission requests is attached. */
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

  /** Resolves to the chosen option, or to nothing if nobody is attached or the turn ends first. */
  ask(
    sessionKey: string,
    request: Omit<PermissionRequest, 'id'>,
    signal: AbortSignal,
  ): Promise<string | undefined> {
    if (!this.isAttended || signal.aborted) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      const withdraw = () => question.answer(undefined);
      const question: Question = {
        sessionKey,
        request: { ...request, id: randomUUID() },
        answer: (optionId) => {
          signal.removeEventListener('abort', withdraw);
          this.#questions.delete(question);
          this.#changed();
          resolve(optionId);
        },
      };
      signal.addEventListener('abort', withdraw);
      this.#questions.add(question);
      this.#changed();
    });
  }

  questionOf(sessionKey: string): PermissionRequest | undefined {
    return [...this.#questions].find((question) => question.sessionKey === sessionKey)?.request;
  }

  withdrawQuestions(sessionKey: string): void {
    for (const question of this.#questions)
      if (question.sessionKey === sessionKey) question.answer(undefined);
  }

  answer(requestId: string, optionId: string): void {
    const question = [...this.#questions].find(({ request }) => request.id === requestId);
    if (!question) throw new CoppiceError('not-found', 'That permission request is no longer open.');
    if (!question.request.options.some(({ id }) => id === optionId)) {
      throw new CoppiceError('invalid-params', `"${optionId}" is not one of the request's options.`);
    }
    question.answer(optionId);
  }
}
