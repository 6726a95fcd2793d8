import type { Entry } from '../../model/entry.ts';
import { readHistory } from '../../store/checkpoints.ts';
import type { Context } from '../core/context.ts';
import { withHistory } from './keep.ts';

/** The prompt, after what the agent has yet to hear of a rewind. One that is `typed` must stay a single line. */
export async function withRewindNotice(
  context: Context,
  entry: Entry,
  prompt: string,
  { isTyped = false } = {},
): Promise<string> {
  let told = prompt;
  // One such as /compact is for the agent's program, and not for its model.
  if (/^\/\w+(\s|$)/.test(prompt)) return told;
  await tellOfRewind(context, entry, (notice) => {
    told = isTyped ? `${prompt.trimEnd()} ${notice}` : `${notice}\n\n${prompt}`;
    return true;
  });
  return told;
}

/** The agent is told once: `tell` returns whether it has been. It never throws. */
export async function tellOfRewind(
  context: Context,
  entry: Entry,
  tell: (notice: string) => unknown,
): Promise<void> {
  try {
    if (!readHistory(context.layout, entry.id).notice) return;
    await withHistory(context, entry, async (history) => {
      if (history.notice && (await tell(history.notice))) history.notice = undefined;
    });
  } catch (error) {
    await context.debug.failure(`Reading the checkpoints of ${entry.name}`, error);
  }
}

/**
 * It is a comment to a shell, and so harmless to an agent that runs its prompt as a script.
 * It names no file: a name is anyone's text.
 */
export const noticeOf = (what: string): string =>
  `# Note from Coppice: ${what} Files, index and branch may not be as you remember, so read again before you edit.`;
