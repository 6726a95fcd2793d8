import type { Entry } from '../../model/entry.ts';
import { messageOf } from '../../model/errors.ts';
import type { Context } from '../core/context.ts';
import { isSquashedInto } from './earlier-squashes.ts';

/** `doubt` is why git could not tell, which is neither a yes nor a no. */
export type SquashVerdict = { squashed: boolean; doubt?: string };

const MAX_REMEMBERED = 5000;

/** Commits never change, so neither does an answer. A failure is not one. */
const verdicts = new Map<string, boolean>();

/** Whether the work from `fork` to `head` has reached any of `targets` by a squash. */
export async function squashVerdict(
  context: Context,
  entry: Entry,
  { head, fork, targets }: { head: string; fork: string; targets: string[] },
): Promise<SquashVerdict> {
  let doubt: string | undefined;
  for (const target of targets.filter((commit) => commit !== fork)) {
    const key = `${head} ${fork} ${target} ${entry.merge?.commit}`;
    try {
      const squashed = verdicts.get(key) ?? (await ask(context, entry, { fork, tip: head, target }));
      if (verdicts.size > MAX_REMEMBERED) verdicts.clear();
      verdicts.set(key, squashed);
      if (squashed) return { squashed };
    } catch (error) {
      context.signal?.throwIfAborted();
      doubt = messageOf(error);
    }
  }
  return { squashed: false, doubt };
}

async function ask(context: Context, entry: Entry, work: { fork: string; tip: string; target: string }) {
  try {
    return await isSquashedInto(context, entry, work);
  } catch (error) {
    // Git refuses to merge unrelated histories, and always will.
    if (await (await context.openReader(entry.commonDir)).mergeBase(work.tip, work.target)) throw error;
    return false;
  }
}
