import type { ScreenRule } from '../../model/agent-report.ts';
import { type Status, StatusRecords } from './status-records.ts';

/** `unknown` is a screen that is changing and says nothing yet. */
export type Observation = Omit<Status, 'state'> & {
  state: Status['state'] | 'unknown';
  source: 'status' | 'screen' | 'output';
};

type Rule = ScreenRule & { regExp: RegExp };

export const QUIET_MS = 2000;
/** A screen looks idle for a moment between two steps of a turn. */
const STEADY_MS = 600;
const START_MS = 5000;
const UNRECOGNISED_MS = 10_000;
const ECHO_MS = 500;

/** Tells what a program is doing: by its status sequences, else by its screen, else by whether it prints. */
export class Observer {
  readonly status = new StatusRecords();
  title = '';
  hasPrinted = false;
  readonly #rules: Rule[];
  readonly #lines: () => string[];
  #startedAt: number | undefined;
  #activeAt: number;
  #echoUntil = 0;
  #idleSince: number | undefined;

  constructor(rules: readonly ScreenRule[], lines: () => string[], now: number) {
    this.#rules = rules.map((rule) => ({ ...rule, regExp: new RegExp(rule.pattern, 'mu') }));
    this.#lines = lines;
    this.#startedAt = this.#activeAt = now;
  }

  printed(now: number): void {
    this.hasPrinted = true;
    if (now >= this.#echoUntil || now - this.#activeAt < QUIET_MS) this.#activeAt = now;
  }

  /** What a quiet program prints in answer to a key or a new size is not work. */
  expectEcho(now: number): void {
    this.#echoUntil = now + ECHO_MS;
  }

  /** Enter was pressed. */
  submitted(): void {
    this.#echoUntil = 0;
    this.#startedAt = undefined;
  }

  /** A prompt was typed, which is work whether or not anything is printed. */
  prompted(now: number): void {
    this.submitted();
    this.#activeAt = now;
    this.status.forgetOutcome();
  }

  observe(now: number): Observation {
    const status = this.status.current;
    if (status?.state === 'blocked' || status?.state === 'working') return { ...status, source: 'status' };
    const lines = this.#lines().filter((line) => line.trim() !== '');
    const match = ({ regExp, where = lines.length }: Rule) =>
      regExp.exec(where === 'title' ? this.title : lines.slice(-where).join('\n'));
    const shown = this.#rules.find((rule) => rule.state !== 'failed' && match(rule))?.state;
    this.#idleSince = shown === 'idle' ? (this.#idleSince ?? now) : undefined;
    // A program calls itself idle while a menu of its own is open, where Enter would choose.
    if (shown === 'waiting') return { state: 'blocked', source: 'screen' };
    if (status) return { ...status, source: 'status' };
    if (shown === 'running') return { state: 'working', source: 'screen' };
    if (this.#idleSince !== undefined) {
      if (now - this.#idleSince < STEADY_MS) return { state: 'unknown', source: 'screen' };
      const error = this.#rules.map((rule) => rule.state === 'failed' && match(rule)).find(Boolean);
      return { state: 'idle', source: 'screen', failure: error ? (error[1] ?? '') : undefined };
    }
    if (!this.#rules.some(({ state }) => state === 'idle'))
      return { state: this.#byOutput(now), source: 'output' };
    // We know how its prompt looks, and this is something else.
    return {
      state: now - this.#activeAt >= UNRECOGNISED_MS && lines.length > 0 ? 'blocked' : 'unknown',
      source: 'screen',
    };
  }

  #byOutput(now: number): Observation['state'] {
    if (now - this.#activeAt < QUIET_MS)
      return this.#startedAt !== undefined && now - this.#startedAt < START_MS ? 'unknown' : 'working';
    this.#startedAt = undefined;
    return 'idle';
  }
}
