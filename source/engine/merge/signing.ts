import type { Git } from '../../git/git.ts';
import { CoppiceError, hasCode, messageOf } from '../../model/errors.ts';
import type { Context } from '../core/context.ts';

/** Time enough to answer a desktop's dialog or touch a hardware key. */
const SIGNING_SECONDS = 60;

/** Git has no exit code for this. The words are git's, then those of gpg and ssh-keygen. */
const NOT_SIGNED = /failed to (sign|write commit object)|passphrase|pinentry/i;

const UNLOCK =
  'If the signing key needs a passphrase, Coppice cannot ask for it. Unlock the key first, with ssh-add or by signing once with gpg, then try again.';

/** Writes a commit within a time limit, and without a prompt on a terminal that may be showing something else. */
export async function withoutPrompt<Result>(
  context: Context,
  git: Git,
  { signs, runsHooks }: { signs: boolean; runsHooks: boolean },
  write: (git: Git, signal: AbortSignal | undefined) => Promise<Result>,
): Promise<Result> {
  if (!signs && !runsHooks) return write(git, context.signal);
  const seconds = Math.min(
    context.config.scripts.timeout_seconds || Infinity,
    runsHooks ? Infinity : SIGNING_SECONDS,
  );
  const limit = seconds * 1000 < 2 ** 31 ? AbortSignal.timeout(Math.ceil(seconds * 1000)) : undefined;
  const signal = AbortSignal.any([limit, context.signal].flatMap((one) => one ?? []));
  try {
    return await write(git.withEnv({ GPG_TTY: undefined }), signal);
  } catch (error) {
    if (limit?.aborted) {
      const cause = [runsHooks && 'a git hook', signs && 'signing'].filter(Boolean).join(' or ');
      const hint = signs ? UNLOCK : 'scripts.timeout_seconds in config.toml sets the limit.';
      throw new CoppiceError('git-failed', `The commit was not made: ${cause} timed out.`, hint);
    }
    if (!hasCode(error, 'git-failed') || (error as CoppiceError).hint) throw error;
    if (signs && NOT_SIGNED.test(messageOf(error)))
      throw new CoppiceError('git-failed', `The commit could not be signed. (${messageOf(error)})`, UNLOCK);
    if (!runsHooks) throw error;
    const hint = 'Mend what it reports, then try again. The work is still in the worktree.';
    throw new CoppiceError('git-failed', `The commit failed, with git hooks on. (${messageOf(error)})`, hint);
  }
}
