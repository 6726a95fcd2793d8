import { messageOf } from '../../model/errors.ts';
import type { LifecycleEvent } from '../../model/events.ts';
import type { Context } from './context.ts';

type Subject = { id?: string; name: string };
type Verdict = { ok?: boolean; detail?: string };

/** Runs one stage of work, and logs how long it took and how it ended. */
export async function stage<Result>(
  context: Context,
  type: LifecycleEvent['type'],
  subject: Subject,
  work: () => Promise<Result>,
  judge?: (result: Result) => Verdict,
): Promise<Result> {
  const began = performance.now();
  try {
    const result = await work();
    logEvent(context, type, subject, { ...judge?.(result), began });
    return result;
  } catch (error) {
    logEvent(context, type, subject, { ok: false, detail: messageOf(error), began });
    throw error;
  }
}

export function logEvent(
  { events, host }: Context,
  type: LifecycleEvent['type'],
  { id, name }: Subject,
  { ok = true, detail, began = performance.now() }: Verdict & { began?: number },
): void {
  const durationMs = Math.round(performance.now() - began);
  try {
    events.append({
      type,
      at: host.now(),
      durationMs,
      ok,
      worktreeId: id,
      name,
      detail: detail?.slice(0, 500),
    });
  } catch {
    // A full disk must not stop the work that would free it.
  }
}
