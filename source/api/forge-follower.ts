import { setTimeout as sleep } from 'node:timers/promises';
import type { Environment } from '../system/process.ts';
import type { Caller } from './method.ts';

/** Lets a UI draw before the forges are first asked. */
const FIRST_MS = 3000;
const AFTER_FAILURE_MS = 60_000;

/** A UI's environment, once it has sent one. */
export type UiEnvironment = () => Environment | undefined;

/** Asks about pull requests for as long as a UI or a gateway runs. */
export class ForgeFollower {
  readonly #uis = new Set<UiEnvironment>();
  stopped: Promise<void> | undefined;

  /** A token, a keyring or a proxy may be known only to the UI's environment. It is used until the result is called. */
  borrow(environment: UiEnvironment): () => void {
    this.#uis.add(environment);
    return () => this.#uis.delete(environment);
  }

  /** `ask` gives the time until the next question is due. */
  start(ask: (caller: Caller) => Promise<number>, signal: AbortSignal, isAutomatic: boolean): void {
    const pause = (ms: number) => sleep(ms, true, { signal, ref: false }).catch(() => false);
    const follow = async () => {
      for (let ms = FIRST_MS; await pause(ms); ) {
        const env = [...this.#uis].map((ofUi) => ofUi()).findLast(Boolean);
        const caller = { scopes: ['operator.admin'], signal, env, isBare: isAutomatic && !env } as const;
        ms = await ask(caller).catch(() => AFTER_FAILURE_MS);
      }
    };
    this.stopped ??= follow();
  }
}
