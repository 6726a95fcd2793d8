const STATES = ['blocked', 'working', 'error', 'done', 'idle'] as const;
const MAX_RECORDS = 64;
const MAX_MESSAGE = 2000;

export type Status = {
  state: (typeof STATES)[number];
  message?: string;
  /** An error that still stands, perhaps from an earlier turn. It counts only if a turn ends on it. */
  failure?: string;
};

/** What a program has said by `OSC 7501`. It may speak of several parts of itself, each under an `id`. */
export class StatusRecords {
  readonly #records = new Map<string, Status>();

  take(payload: string): void {
    const pairs = payload
      .split(/[:;]/)
      .map((pair) => /^\s*([^=]*)=?(.*?)\s*$/s.exec(pair.slice(0, 2 * MAX_MESSAGE)) ?? []);
    const { state, id = '', msg } = Object.fromEntries(pairs.map(([, key, value]) => [key, value]));
    const known = STATES.find((each) => each === state);
    if (state === 'clear') this.#clear(id);
    else if (known && (this.#records.size < MAX_RECORDS || id === '' || this.#records.has(id)))
      this.#records.set(id, {
        state: known,
        message: msg ? Buffer.from(msg, 'base64').toString().slice(0, MAX_MESSAGE) : undefined,
      });
  }

  /** Any part may hold the whole up, but only the program itself says how it ended. */
  get current(): Status | undefined {
    const all = [...this.#records.values()];
    const withState = (wanted: Status['state']) => all.find(({ state }) => state === wanted);
    return (
      withState('blocked') ?? withState('working') ?? this.#records.get('') ?? (all[0] && { state: 'idle' })
    );
  }

  /** How the last turn ended must not end the next. But Claude Code says nothing when it fails in the same way again. */
  forgetOutcome(): void {
    const { state, message = '' } = this.#records.get('') ?? {};
    if (state === 'done') this.#records.set('', { state: 'idle' });
    if (state === 'error') this.#records.set('', { state: 'idle', failure: message });
  }

  #clear(id: string): void {
    for (const other of this.#records.keys())
      if (id === '' || other === id || other.startsWith(`${id}/`)) this.#records.delete(other);
  }
}
