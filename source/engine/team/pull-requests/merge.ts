import { stillHolds } from '../../../git/history.ts';
import { changedPaths } from '../../../git/status.ts';
import type { Entry } from '../../../model/entry.ts';
import { CoppiceError, describeError, hasCode } from '../../../model/errors.ts';
import type { Found, MergeMethod, PullRequestMerge } from '../../../model/pull-request.ts';
import { readChanges } from '../../checkout/changes.ts';
import { expectSound, gitOf } from '../../core/checkout.ts';
import type { Context } from '../../core/context.ts';
import { askForge } from './ask.ts';
import { noteMerges } from './merged.ts';
import { currentPullRequest, expectOpen, readPullRequests } from './read.ts';
import { expectForge } from './site.ts';

/** `head` is the commit that a person was shown. Without it, that is what "diff" shows: the worktree's own. */
type MergeRequest = { method?: MergeMethod; head?: string };

/** Merges on the forge. No branch is deleted, and the worktree stays. */
export async function mergePullRequest(
  context: Context,
  entry: Entry,
  request: MergeRequest,
): Promise<PullRequestMerge> {
  const site = await expectForge(context, entry);
  const pull = await currentPullRequest(context, site, entry);
  const finish = async (outcome: PullRequestMerge['outcome'], { number, url, base, head }: Found) => {
    await noteMerges(context, site, [entry]);
    return { outcome, number, url, into: base, commit: head };
  };
  if (pull?.state === 'merged') return finish('already-merged', pull);
  expectOpen(entry, pull);
  const { number, head, url } = pull;
  if (pull.state === 'draft')
    throw new CoppiceError(
      'refused',
      `#${number} is a draft.`,
      `Run "coppice pr ready ${entry.name}" first.`,
    );
  await expectShown(context, entry, pull, request.head);
  const failure = await askForge(context, site, () => site.forge.merge(number, head, request.method)).catch(
    (error) => {
      if (!hasCode(error, 'forge-refused', 'forge-unreachable')) throw error;
      return describeError(error);
    },
  );
  // A connection can fail after the forge has merged, so only a second look tells what has happened.
  const [after] = await readPullRequests(context, site, [entry], number).catch(() => []);
  if (after?.state === 'merged') return finish(after.head === head ? 'merged' : 'already-merged', after);
  if (!failure) return finish('queued', pull);
  if (!after) {
    const message = `It is not known whether #${number} was merged. ${failure.message}`;
    throw new CoppiceError('forge-unreachable', message, 'Check the network. Asking to merge again is safe.');
  }
  const help = `See what it needs at ${url}. "coppice pr fix" and "coppice sync" help with checks and conflicts.`;
  throw new CoppiceError(failure.code, `#${number} was not merged. ${failure.message}`, failure.hint ?? help);
}

export async function markReady(context: Context, entry: Entry): Promise<void> {
  const site = await expectForge(context, entry);
  const pull = await currentPullRequest(context, site, entry);
  expectOpen(entry, pull);
  if (pull.state !== 'draft') return;
  await askForge(context, site, () => site.forge.markReady(pull.number));
  await readPullRequests(context, site, [entry], pull.number);
}

async function expectShown(context: Context, entry: Entry, { number, head, url }: Found, shown?: string) {
  if (!head)
    throw new CoppiceError('refused', `#${number} is still being prepared.`, 'Try again in a moment.');
  if (shown && head.startsWith(shown)) return;
  const { name } = entry;
  const short = head.slice(0, 12);
  const asItIs = `"coppice pr merge ${name} --head ${short}" merges it as it is`;
  const moved = (from: string) =>
    new CoppiceError(
      'refused',
      `#${number} is at ${short}, not at ${from}. Nothing was merged.`,
      `Read it at ${url}. Then ${asItIs}.`,
    );
  if (shown) throw moved(`${shown.slice(0, 12)}, which was shown`);
  expectSound(entry);
  const status = await readChanges(context, entry);
  const tip = status.head ?? entry.baseCommit;
  if (tip !== head && !(await stillHolds(gitOf(context, entry), tip, head)))
    throw moved(`${tip.slice(0, 12)}, where "${name}" is`);
  if (changedPaths(status).length > 0)
    throw new CoppiceError(
      'uncommitted',
      `"${name}" has uncommitted work, which #${number} lacks.`,
      `"coppice push ${name} --commit MESSAGE" adds it, or ${asItIs}.`,
    );
  if (tip !== head)
    throw new CoppiceError(
      'refused',
      `"${name}" has commits that #${number} lacks.`,
      `"coppice push ${name}" adds them, or ${asItIs}.`,
    );
}
