import type { CallOptions } from '../../api/client.ts';
import type { Notice } from '../../model/events.ts';
import type { UndoResult } from '../../model/merge.ts';
import { printableOutput } from '../../model/text.ts';

/** `isUndoable`: once done, it is what `u` undoes. */
type Work = { label: string; isUndoable?: boolean };

export type Job = Work & { progress: string; startedAt: number; cancel(): void };

export type Undoable = { what: UndoResult['undone']; worktrees: { id: string; name: string }[] };

/** The work that this UI has asked for and is waiting on. */
export class Jobs {
  readonly running: Job[] = [];
  /** This UI's own last act that can be undone. */
  undoable: Undoable | undefined;
  readonly #redraw: () => void;

  constructor(redraw: () => void) {
    this.#redraw = redraw;
  }

  /** What the calls have to say, beyond their progress, is added to `remarks`. */
  async run<Result>(
    work: Work,
    remarks: Notice[],
    task: (options: CallOptions) => Promise<Result>,
  ): Promise<Result> {
    const cancelling = new AbortController();
    const job = { ...work, progress: '', startedAt: performance.now(), cancel: () => cancelling.abort() };
    const onNotice = (notice: Notice) => {
      if (notice.kind === 'info' || notice.kind === 'warning') remarks.push(notice);
      job.progress = printableOutput(notice.text.slice(-1000)).trim().split('\n').at(-1) || job.progress;
    };
    this.running.push(job);
    this.#redraw();
    try {
      return await task({ signal: cancelling.signal, onNotice });
    } finally {
      this.running.splice(this.running.indexOf(job), 1);
      this.#redraw();
    }
  }
}
