import { type Task, urgency } from '../data/tasks.ts';

const LAST = Number.MAX_SAFE_INTEGER;

/** Puts whoever needs the user first, but not while the user is finding their way about the list. */
export class TaskOrder {
  #ranks = new Map<string, number>();

  /** While `isHeld` every row keeps its place, and new ones come last. The selected row never sinks. */
  sort(tasks: readonly Task[], isHeld: boolean, selectedId: string | undefined): Task[] {
    const rank = (task: Task) => {
      const before = this.#ranks.get(task.id) ?? LAST;
      if (isHeld) return before;
      return task.id === selectedId ? Math.min(before, urgency(task)) : urgency(task);
    };
    const ranked = tasks.map((task) => ({ task, rank: rank(task) }));
    this.#ranks = new Map(ranked.map(({ task, rank }) => [task.id, rank]));
    return ranked.sort((a, b) => a.rank - b.rank).map(({ task }) => task);
  }
}
