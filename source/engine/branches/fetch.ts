import { type RemoteBranch, remotesOf } from '../../git/counterpart.ts';
import { listRefs } from '../../git/refs.ts';
import { type DefaultRemote, defaultRemote, fetchDefaultBranch, headRefOf } from '../../git/remote.ts';
import type { Repository } from '../../git/repository.ts';
import { messageOf } from '../../model/errors.ts';
import { someOf } from '../../model/text.ts';
import { readText, replaceFile } from '../../system/files.ts';
import { withLock } from '../../system/locks.ts';
import type { Context } from '../core/context.ts';
import { lockFile } from '../core/locks.ts';

/** Fetches the remote that the default branch tracks and returns its default branch, or says why it could not. */
export async function freshDefaultBranch(
  context: Context,
  repository: Repository,
): Promise<RemoteBranch | undefined> {
  const { config, gitDir } = repository;
  const remotes = remotesOf(config);
  const heads = remotes.length > 0 ? await listRefs(context.git.at(gitDir), ...remotes.map(headRefOf)) : [];
  const remote = defaultRemote(config, heads);
  if (!remote) {
    const cause =
      remotes.length > 0
        ? `The default branch tracks none of the remotes (${someOf(remotes)})`
        : 'There is no remote';
    context.notify('info', `${cause}; starting from local HEAD.`);
    return undefined;
  }
  const { name, known } = remote;
  const seconds = context.config.create.fetch_timeout_seconds;
  const deadline = AbortSignal.timeout(Math.ceil(seconds * 1000));
  const signal = context.signal ? AbortSignal.any([context.signal, deadline]) : deadline;
  context.notify('progress', `Fetching ${name}`);
  try {
    const branch = await fetchOnceForAll(context, repository, remote, signal);
    if (known !== undefined && branch !== known)
      context.notify('warning', `The default branch of ${name} is now ${branch}, no longer ${known}.`);
    return { remote: name, branch };
  } catch (error) {
    context.signal?.throwIfAborted();
    const cause = deadline.aborted ? `no answer in ${seconds} s` : messageOf(error).split('\n')[0];
    context.notify('warning', `Could not fetch ${name} (${cause}); starting from local HEAD.`);
    return undefined;
  }
}

/** Simultaneous fetches fail on each other's ref locks, and one that began after we asked is as good as ours. */
function fetchOnceForAll(
  context: Context,
  repository: Repository,
  remote: DefaultRemote,
  signal: AbortSignal,
): Promise<string> {
  const lock = lockFile(context.layout, 'fetch', repository.commonDir);
  const askedAt = context.host.now();
  const fetch = async () => {
    const [lastBegan, lastBranch, lastRemote] = readText(`${lock}.last`)?.split(' ') ?? [];
    const began = context.host.now();
    const isFresh = Number(lastBegan) > askedAt && Number(lastBegan) <= began;
    if (lastBranch && lastRemote === remote.name && isFresh) return lastBranch;
    const git = context.git.in(repository.sourceRoot);
    const branch = await fetchDefaultBranch(git, repository.config, remote, signal);
    replaceFile(`${lock}.last`, `${began} ${branch} ${remote.name}`);
    return branch;
  };
  return withLock(lock, fetch, { signal });
}
