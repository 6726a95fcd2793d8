import type { RemoteBranch } from '../../git/counterpart.ts';
import { fetchRefs, type Trouble, troubleIn } from '../../git/network.ts';
import { HEADS, REMOTES } from '../../git/refs.ts';
import { CoppiceError, hasCode, messageOf } from '../../model/errors.ts';
import { withLock } from '../../system/locks.ts';
import type { Context } from '../core/context.ts';
import { lockFile } from '../core/locks.ts';

/** A question is answered at once or never. A transfer may be large, and may wait for hooks. */
export type Patience = 'question' | 'transfer';

/** Talks to a remote within a time limit. A failure names its cause and the next step. */
export async function overNetwork<Result>(
  context: Context,
  remote: string,
  patience: Patience,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const { create, scripts } = context.config;
  const [seconds, setting] =
    patience === 'question'
      ? [create.fetch_timeout_seconds, 'create.fetch_timeout_seconds']
      : [scripts.timeout_seconds, 'scripts.timeout_seconds'];
  const limit = seconds > 0 ? AbortSignal.timeout(Math.ceil(seconds * 1000)) : undefined;
  try {
    return await work(AbortSignal.any([limit, context.signal].flatMap((one) => one ?? [])));
  } catch (error) {
    context.signal?.throwIfAborted();
    if (limit?.aborted) {
      const hint = `Check the connection, then try again. ${setting} in config.toml sets the limit.`;
      throw new CoppiceError('unavailable', `${remote} gave no answer in ${seconds} s.`, hint);
    }
    const trouble = hasCode(error, 'git-failed') ? troubleIn(messageOf(error)) : undefined;
    if (!trouble) throw error;
    const [state, hint] = EXPLANATIONS[trouble];
    const detail = messageOf(error).split('\n')[0];
    throw new CoppiceError(
      trouble === 'no-such-ref' ? 'bad-ref' : 'unavailable',
      `${remote} ${state}. (${detail})`,
      hint,
    );
  }
}

const EXPLANATIONS: Record<Trouble, [state: string, hint: string]> = {
  'no-such-ref': ['has no such branch', '"git fetch --prune" forgets the branches that it has deleted.'],
  'host-key': [
    'has a host key that ssh does not know, and Coppice cannot ask about it',
    'Run "git fetch" once in a terminal, then try again.',
  ],
  key: [
    'did not accept an ssh key',
    'If the key needs a passphrase, Coppice cannot ask for it. Unlock it with ssh-add, then try again.',
  ],
  'sign-in': [
    'wants you to sign in, and Coppice cannot ask for a password',
    'Set up a credential helper, as "gh auth setup-git" does, then try again.',
  ],
  rights: [
    'does not allow you that',
    'Check which account git signs in with. To push to a fork, set remote.pushDefault to its remote.',
  ],
  unreachable: [
    'cannot be reached',
    'Check the connection and the address in "git remote -v", then try again.',
  ],
};

export const trackingRef = ({ remote, branch }: RemoteBranch) => `${REMOTES}${remote}/${branch}`;

/** Brings one remote branch up to date here. Simultaneous fetches would fail on each other's ref locks. */
export function fetchBranch(
  context: Context,
  { commonDir, sourceRoot }: { commonDir: string; sourceRoot: string },
  wanted: RemoteBranch,
  patience: Patience,
): Promise<void> {
  context.notify('progress', `Fetching ${wanted.remote}`);
  const refspec = `+${HEADS}${wanted.branch}:${trackingRef(wanted)}`;
  return overNetwork(context, wanted.remote, patience, (signal) =>
    withLock(
      lockFile(context.layout, 'fetch', commonDir),
      () => fetchRefs(context.git.in(sourceRoot), wanted.remote, [refspec], signal),
      { signal },
    ),
  );
}
