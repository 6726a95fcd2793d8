import { CoppiceError } from '../model/errors.ts';
import type { GitConfig } from './config.ts';
import type { Git } from './git.ts';
import { HEADS, REMOTES } from './refs.ts';

const ORIGIN = `${REMOTES}origin/`;

/** Fetches `origin` without prompting, and returns its default branch. */
export async function fetchOrigin(anyGit: Git, config: GitConfig, signal: AbortSignal): Promise<string> {
  const git = anyGit.withEnv({ GIT_ASKPASS: '', SSH_ASKPASS_REQUIRE: 'never', GCM_INTERACTIVE: 'never' });
  const fetch = async (branch: string) => {
    // A mirror's refspec would overwrite local branches, and a bare clone has none at all.
    const tracking = config.all('remote.origin.fetch').filter((spec) => /^\^|\*:refs\/remotes\//.test(spec));
    const quietly = [
      '--quiet',
      '--no-write-fetch-head',
      '--no-recurse-submodules',
      '--no-auto-gc',
      '--no-prune',
    ];
    const refspecs = [`+${HEADS}${branch}:${ORIGIN}${branch}`, ...tracking];
    await git.text(['fetch', ...quietly, '--refmap=', 'origin', ...refspecs], { signal });
    return branch;
  };
  const askThenFetch = async () => fetch(await askDefaultBranch(git, signal));
  const known = await git.optional(['symbolic-ref', '--quiet', `${ORIGIN}HEAD`]);
  // The second try covers a renamed default branch, and a ref that someone else was fetching just then.
  return (known?.startsWith(ORIGIN) ? fetch(known.slice(ORIGIN.length)) : askThenFetch()).catch(askThenFetch);
}

async function askDefaultBranch(git: Git, signal: AbortSignal): Promise<string> {
  const answer = await git.text(
    ['ls-remote', '--symref', 'origin', 'HEAD', `${HEADS}main`, `${HEADS}master`],
    {
      signal,
    },
  );
  const branch = (/^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(answer) ??
    /\trefs\/heads\/(\S+)$/m.exec(answer))?.[1];
  if (branch) return branch;
  throw new CoppiceError('bad-ref', 'it has no default branch');
}
