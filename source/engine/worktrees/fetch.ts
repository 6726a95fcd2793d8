import { fetchOrigin } from '../../git/remote.ts';
import type { Repository } from '../../git/repository.ts';
import { messageOf } from '../../model/errors.ts';
import { readText, replaceFile } from '../../system/files.ts';
import { withLock } from '../../system/locks.ts';
import type { Context } from '../context.ts';
import { lockFile } from '../exclusive.ts';

/** Fetches `origin` and returns its default branch, or says why it could not. */
export async function freshDefaultBranch(
  context: Context,
  repository: Repository,
): Promise<string | undefined> {
  if (repository.config.get('remote.origin.url') === undefined) {
    context.notify('info', 'There is no remote "origin"; starting from local HEAD.');
    return undefined;
  }
  const seconds = context.config.create.fetch_timeout_seconds;
  const deadline = AbortSignal.timeout(Math.ceil(seconds * 1000));
  const signal = context.signal ? AbortSignal.any([context.signal, deadline]) : deadline;
  context.notify('progress', 'Fetching origin');
  try {
    return await fetchOnceForAll(context, repository, signal);
  } catch (error) {
    context.signal?.throwIfAborted();
    const cause = deadline.aborted ? `no answer in ${seconds} s` : messageOf(error).split('\n')[0];
    context.notify('warning', `Could not fetch origin (${cause}); starting from local HEAD.`);
    return undefined;
  }
}

/** Simultaneous fetches fail on each other's ref locks, and one that began after we asked is as good as ours. */
function fetchOnceForAll(context: Context, repository: Repository, signal: AbortSignal): Promise<string> {
  const lock = lockFile(context.layout, 'fetch', repository.commonDir);
  const askedAt = context.host.now();
  const fetch = async () => {
    const [lastBegan, lastBranch] = readText(`${lock}.last`)?.split(' ') ?? [];
    const began = context.host.now();
    if (lastBranch && Number(lastBegan) > askedAt && Number(lastBegan) <= began) return lastBranch;
    const git = context.git.in(repository.sourceRoot);
    const branch = await fetchOrigin(git, repository.config, signal);
    replaceFile(`${lock}.last`, `${began} ${branch}`);
    return branch;
  };
  return withLock(lock, fetch, { signal });
}
