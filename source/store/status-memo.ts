import { createHash } from 'node:crypto';
import { replaceFile } from '../system/files.ts';
import type { Layout } from './layout.ts';
import { readVersioned, toVersioned } from './versioned.ts';

type Slots = Record<string, { key: string; answer: unknown }>;

/**
 * The last answers to a worktree's costly questions, each with a digest of all that it depends on.
 * It is for display alone: nothing is removed or merged on its word, and it may be lost at any time.
 */
export class StatusMemo {
  readonly #path: string;
  #slots: Slots = {};
  #hasChanged = false;

  constructor(layout: Layout, id: string) {
    this.#path = layout.statuses(id);
    try {
      this.#slots = readVersioned<Slots>(this.#path) ?? {};
    } catch {
      // Everything is worked out afresh.
    }
  }

  /** Without `inputs` the answer is neither looked up nor kept. Nor is one kept that has a `doubt`. */
  async recall<Answer extends object>(
    question: string,
    inputs: unknown[] | undefined,
    ask: () => Promise<Answer>,
  ) {
    if (!inputs) return ask();
    const key = createHash('sha1').update(JSON.stringify(inputs)).digest('hex');
    const slot = this.#slots[question];
    if (slot?.key === key) return slot.answer as Answer;
    const answer = await ask();
    if ('doubt' in answer && answer.doubt) return answer;
    this.#slots[question] = { key, answer };
    this.#hasChanged = true;
    return answer;
  }

  save(): void {
    try {
      if (this.#hasChanged) replaceFile(this.#path, toVersioned(this.#slots));
    } catch {
      // A full disk, or another process saving the same.
    }
  }
}
