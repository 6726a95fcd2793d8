import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import type { Context } from '../core/context.ts';
import { sessionFor } from './session-for.ts';
import { sendInBackground } from './turn.ts';

/** Asks the worktree's agent, or the default one, to resolve a conflict with the target. */
export async function handConflictToAgent(
  context: Context,
  entry: Entry,
  conflict: { into?: string; files: string[] },
) {
  const into = conflict.into ?? entry.target;
  if (into === undefined) throw new CoppiceError('refused', `"${entry.name}" has no target branch.`);
  const session = await sessionFor(context, entry, `Resolve conflicts in ${entry.name}`);
  const prompt = [
    `The work in this checkout conflicts with the branch ${into} in these files:`,
    ...conflict.files.map((file) => `- ${JSON.stringify(file)}`),
    `Commit any uncommitted work, merge ${into} into the current branch, resolve the conflicts so that the ` +
      `intent of both sides is kept, and commit the merge. Do not change ${into} itself.`,
  ].join('\n');
  return { key: session.id, runId: sendInBackground(context, session, prompt) };
}
