import type { Entry } from '../../../model/entry.ts';
import { CoppiceError } from '../../../model/errors.ts';
import type { Context } from '../../core/context.ts';
import { askForge } from './ask.ts';
import { fixPrompt } from './fix-prompt.ts';
import { currentPullRequest, expectOpen } from './read.ts';
import { expectForge } from './site.ts';

/** The prompt that asks an agent to mend a pull request, and how much it is about. */
export async function gatherFeedback(context: Context, entry: Entry) {
  if (entry.untrusted) {
    const message = `"${entry.name}" holds a stranger's code, whose settings an agent would obey.`;
    throw new CoppiceError('refused', message, `Once you have read it: coppice open ${entry.branch} --trust`);
  }
  const site = await expectForge(context, entry);
  const pull = await currentPullRequest(context, site, entry);
  expectOpen(entry, pull);
  const { number } = pull;
  context.notify('progress', `Reading the checks and comments of #${number}`);
  const feedback = await askForge(context, site, () => site.forge.feedback(number));
  const [checks, comments] = [feedback.checks.length, feedback.threads.length];
  if (checks + comments === 0) {
    const hint = pull.checks === 'pending' ? 'Its checks are still running.' : undefined;
    throw new CoppiceError('refused', `#${number} has no failed check and no unresolved comment.`, hint);
  }
  const { prompt, isPartial } = fixPrompt(number, feedback);
  if (isPartial) context.notify('warning', `There is too much for one prompt. The rest is at ${pull.url}.`);
  return { number, checks, comments, prompt };
}
