import type { Client } from '../../api/client.ts';
import type { ConflictForecast } from '../../model/merge.ts';
import type { RecordWithStatus } from '../../model/worktree.ts';

/** With another worktree, or else with the target. */
type Conflict = { otherId?: string; files: string[] };

const SETTLE_MS = 500;
/** A forecast reads every worktree of a repository, so the next waits this many times as long as it took. */
const REST = 10;
/** A conflict may be mended where no status shows it, so one on record is checked again, with a longer rest. */
const RECHECK = { leastMs: 5000, rest: 200 };

/** Forecasts a repository's conflicts again whenever the work in one of its worktrees has changed. */
export class Conflicts {
  readonly #client: Client;
  readonly #onChange: () => void;
  readonly #forecasts = new Map<string, ConflictForecast>();
  readonly #stale = new Set<string>();
  readonly #seen = new Set<string>();
  readonly #lastBegunAt = new Map<string, number>();
  readonly #closing: AbortSignal;
  #timer: NodeJS.Timeout | undefined;
  #recheck: NodeJS.Timeout | undefined;
  #restUntil = 0;

  constructor(client: Client, onChange: () => void, closing: AbortSignal) {
    this.#client = client;
    this.#onChange = onChange;
    this.#closing = closing;
  }

  of({ id, repoRoot }: { id: string; repoRoot: string }): Conflict[] {
    const { pairs = [], withTarget = [] } = this.#forecasts.get(repoRoot) ?? {};
    return [
      ...withTarget.filter((found) => found.id === id),
      ...pairs
        .filter(({ a, b }) => a === id || b === id)
        .map(({ a, b, files }) => ({ otherId: a === id ? b : a, files })),
    ];
  }

  notice(changed: readonly RecordWithStatus[]): void {
    for (const row of changed) {
      const { id, repoRoot, status } = row;
      // A row's first status is no news if the last forecast has already read that work.
      const isOld = !this.#seen.has(id) && (status.activeAt ?? 0) < (this.#lastBegunAt.get(repoRoot) ?? 0);
      this.#seen.add(id);
      if (!isOld && (status.state === 'dirty' || status.ahead || this.of(row).length > 0))
        this.#stale.add(repoRoot);
    }
    this.#schedule();
  }

  /** Checks again every conflict that is on record. */
  expire(): void {
    for (const [repoRoot, { pairs, withTarget }] of this.#forecasts)
      if (pairs.length + withTarget.length > 0) this.#stale.add(repoRoot);
    this.#schedule();
  }

  #schedule(): void {
    if (this.#stale.size === 0 || this.#closing.aborted) return;
    this.#timer ??= setTimeout(
      () => this.#forecast(),
      Math.max(SETTLE_MS, this.#restUntil - performance.now()),
    ).unref();
  }

  async #forecast(): Promise<void> {
    const startedAt = performance.now();
    for (const repoRoot of [...this.#stale]) {
      this.#stale.delete(repoRoot);
      if (this.#closing.aborted || this.#client.obstacle('worktrees.conflicts')) continue;
      this.#lastBegunAt.set(repoRoot, Date.now());
      // A forecast is only advice: the merge itself finds every conflict.
      const forecast = await this.#client
        .call('worktrees.conflicts', { repoRoot }, { signal: this.#closing })
        .catch(() => ({ pairs: [], withTarget: [] }));
      if (JSON.stringify(forecast) === JSON.stringify(this.#forecasts.get(repoRoot))) continue;
      this.#forecasts.set(repoRoot, forecast);
      this.#onChange();
    }
    const tookMs = performance.now() - startedAt;
    this.#restUntil = performance.now() + tookMs * REST;
    clearTimeout(this.#recheck);
    this.#recheck = setTimeout(() => this.expire(), Math.max(RECHECK.leastMs, tookMs * RECHECK.rest)).unref();
    this.#timer = undefined;
    this.#schedule();
  }
}
