import type { Client } from '../../api/client.ts';
import { messageOf } from '../../model/errors.ts';
import type { RecordWithStatus, UnmanagedWorktree, WorktreeStatus } from '../../model/worktree.ts';

type Known = {
  status?: WorktreeStatus;
  problem?: string;
  isOld?: boolean;
  revision: number;
  readAt: number;
  quietReads: number;
};

/** What the screen wants to know about. `lively` rows are the selected one and those with a turn running. */
export type Interest = { visible: readonly string[]; lively: readonly string[] };

const BATCH = 6;
const TICK_MS = 1000;
const LIVELY_MS = 2000;
const LIVELY_AT_MOST_MS = 6000;
/** Quiet rows take turns, one in this long, so that an idle UI costs the same however many it shows. */
const QUIET_TURN_MS = 1500;
const QUIET_AT_MOST_MS = 180_000;
/** Where reading is slow, a row rests for this many times as long as it took. */
const REST = { lively: 5, quiet: 50 };

/** After this long, a reading that has not come, or one of a row that was out of view, is no longer trusted. */
const TRUSTED_MS = 15_000;

export const isAway = ({ connection }: Client) => connection.mode === 'gateway' && !connection.connected;

/** Keeps the status of the rows on show fresh. Each costs git processes, so one that holds still is read rarely. */
export class Statuses {
  unmanaged: readonly UnmanagedWorktree[] = [];
  readonly #client: Client;
  readonly #onChange: (changed: RecordWithStatus[]) => void;
  readonly #known = new Map<string, Known>();
  readonly #stale = new Set<string>();
  /** When each row was last in view. */
  readonly #leftAt = new Map<string, number>();
  #interest: Interest = { visible: [], lively: [] };
  #timer: NodeJS.Timeout | undefined;
  #isReading = false;
  #isStalled = false;
  #costMs = 0;

  constructor(client: Client, onChange: (changed: RecordWithStatus[]) => void) {
    this.#client = client;
    this.#onChange = onChange;
  }

  of(id: string): WorktreeStatus | undefined {
    const known = this.#known.get(id);
    return known?.isOld || this.problemOf(id) ? undefined : known?.status;
  }

  /** Why its status is unknown. */
  problemOf(id: string): string | undefined {
    if (isAway(this.#client)) return 'The gateway is away, so this may be out of date.';
    return this.#isStalled
      ? 'Its status is unknown: reading it is taking long.'
      : this.#known.get(id)?.problem;
  }

  /** Grows whenever the status changes. */
  revision(id: string): number {
    return this.#known.get(id)?.revision ?? 0;
  }

  watch(interest: Interest): void {
    const { visible } = this.#interest;
    for (const id of visible) this.#leftAt.set(id, performance.now());
    for (const id of interest.visible) {
      const known = this.#known.get(id);
      if (!known || performance.now() - (this.#leftAt.get(id) ?? 0) < TRUSTED_MS) continue;
      known.isOld = true;
      this.#stale.add(id);
      this.#onChange([]);
    }
    this.#interest = interest;
    // Rows that only scroll past are never read.
    this.#lookIn(40);
  }

  /** With no ids, all. */
  expire(ids: Iterable<string> = this.#known.keys()): void {
    for (const id of ids) this.#stale.add(id);
    this.#lookIn(40);
  }

  async readNow(id: string): Promise<WorktreeStatus | undefined> {
    await this.#read([id]);
    return this.of(id);
  }

  /** Looks for unmanaged worktrees in a folder's repository, which may have no managed one. */
  async survey(nearby: string | undefined): Promise<void> {
    if (nearby && !this.#client.obstacle('worktrees.status')) await this.#read([], nearby);
  }

  #lookIn(delay: number): void {
    clearTimeout(this.#timer);
    if (this.#interest.visible.length > 0) this.#timer = setTimeout(() => this.#look(), delay).unref();
  }

  async #look(): Promise<void> {
    if (this.#isReading) return;
    const { lively, visible } = this.#interest;
    const due = this.#client.obstacle('worktrees.status')
      ? []
      : [...new Set([...lively, ...visible])].filter((id) => this.#isDue(id));
    this.#isReading = true;
    if (due.length > 0) await this.#read(due.slice(0, BATCH));
    this.#isReading = false;
    this.#lookIn(due.length > 0 ? 0 : TICK_MS);
  }

  #isDue(id: string): boolean {
    const known = this.#known.get(id);
    if (!known || this.#stale.has(id)) return true;
    const { lively, visible } = this.#interest;
    const turnMs = Math.max(QUIET_TURN_MS, this.#costMs * REST.quiet);
    const longest = lively.includes(id)
      ? LIVELY_AT_MOST_MS
      : Math.min(QUIET_AT_MOST_MS, turnMs * visible.length);
    // Only a row that has been seen to change is expected to change again.
    const backedOff =
      known.revision > 1 || known.problem || lively.includes(id)
        ? LIVELY_MS * 1.5 ** known.quietReads
        : longest;
    return (
      performance.now() - known.readAt >= Math.max(Math.min(backedOff, longest), this.#costMs * REST.lively)
    );
  }

  async #read(ids: string[], nearby?: string): Promise<void> {
    for (const id of ids) this.#stale.delete(id);
    const startedAt = performance.now();
    const stall = () => {
      this.#isStalled = true;
      this.#onChange([]);
    };
    const deadline = ids.length > 0 ? setTimeout(stall, TRUSTED_MS).unref() : undefined;
    let failure = 'it was not in the answer.';
    const answer = await this.#client.call('worktrees.status', { ids, nearby }).catch((error) => {
      failure = messageOf(error);
    });
    clearTimeout(deadline);
    const doubts = () => JSON.stringify(ids.map((id) => [this.problemOf(id), this.#known.get(id)?.isOld]));
    const doubtsBefore = doubts();
    if (deadline) this.#isStalled = false;
    const readAt = performance.now();
    // The first readings are slowed by loading code, so the estimate rises slowly and falls at once.
    if (ids.length > 0) this.#costMs = Math.min((readAt - startedAt) / ids.length, this.#costMs * 2 + 10);
    const rows = answer?.worktrees ?? [];
    const changed = rows.filter(
      ({ id, status }) => JSON.stringify(status) !== JSON.stringify(this.#known.get(id)?.status),
    );
    for (const id of ids) {
      const { status, revision = 0, quietReads = 0 } = this.#known.get(id) ?? {};
      const fresh = changed.find((row) => row.id === id);
      const problem = rows.some((row) => row.id === id) ? undefined : `Its status is unknown: ${failure}`;
      this.#known.set(
        id,
        fresh
          ? { status: fresh.status, revision: revision + 1, readAt, quietReads: 0 }
          : { status, problem, revision, readAt, quietReads: quietReads + 1 },
      );
    }
    const before = this.unmanaged.length;
    const found = answer?.unmanaged ?? [];
    const looked = new Set([...rows, ...found].map(({ repoRoot }) => repoRoot));
    this.unmanaged = [...this.unmanaged.filter(({ repoRoot }) => !looked.has(repoRoot)), ...found];
    if (changed.length > 0 || this.unmanaged.length !== before || doubts() !== doubtsBefore)
      this.#onChange(changed);
  }
}
