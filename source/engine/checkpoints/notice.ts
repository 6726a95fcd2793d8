import type { Entry } from '../../model/entry.ts';
import { readHistory } from '../../store/checkpoints.ts';
import type { Context } from '../core/context.ts';
import { withHistory } from './keep.ts';

/** The prompt, after what the agent has yet to hear of a rewind. It is told once. */
export async function withRewindNotice(context: Context, entry: Entry, prompt: string): Promise<string> {
  let notice: string | undefined;
  try {
    if (!readHistory(context.layout, entry.id).notice) return prompt;
    await withHistory(context, entry, (history) => {
      notice = history.notice;
      history.notice = undefined;
    });
  } catch (error) {
    await context.debug.failure(`Reading the checkpoints of ${entry.name}`, error);
  }
  return notice ? `${notice}\n\n${prompt}` : prompt;
}

/**
 * It is a comment to a shell, and so harmless to an agent that runs its prompt as a script.
 * It names no file: a name is anyone's text.
 */
export const noticeOf = (what: string): string =>
  `# Note from Coppice: ${what} Files, index and branch may not be as you remember, so read again before you edit.`;
