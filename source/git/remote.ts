import { CoppiceError } from '../model/errors.ts';
import type { GitConfig } from './config.ts';
import { mainRemote, remotesOf } from './counterpart.ts';
import type { Git } from './git.ts';
import { fetchRefs, unprompted } from './network.ts';
import { HEADS, REMOTES, type Ref } from './refs.ts';

/** `known` is its default branch as of the last time that anyone asked. */
export type DefaultRemote = { name: string; known: string | undefined };

export const headRefOf = (remote: string) => `${REMOTES}${remote}/HEAD`;

/** The remote that work starts from. `refs` must hold the remotes' `HEAD`s. */
export function defaultRemote(config: GitConfig, refs: readonly Ref[]): DefaultRemote | undefined {
  const defaultOf = (remote: string) => {
    const prefix = `${REMOTES}${remote}/`;
    const branch = refs.find(({ name }) => name === headRefOf(remote))?.pointsTo;
    return branch?.startsWith(prefix) ? branch.slice(prefix.length) : undefined;
  };
  const defaultsOf = (remotes: string[]) => remotes.flatMap((remote) => defaultOf(remote) ?? []);
  // Someone else's fork may have any branch as its default, so it counts only if nothing better does.
  const name =
    mainRemote(config, defaultsOf(['origin'])) ?? mainRemote(config, defaultsOf(remotesOf(config)));
  return name === undefined ? undefined : { name, known: defaultOf(name) };
}

/** Fetches without prompting, and returns the default branch as the remote has it now. */
export async function fetchDefaultBranch(
  anyGit: Git,
  config: GitConfig,
  { name, known }: DefaultRemote,
  signal: AbortSignal,
): Promise<string> {
  const git = unprompted(anyGit);
  const fetch = async (branch: string) => {
    // A mirror's refspec would overwrite local branches, and a bare clone has none at all.
    const tracking = config.all(`remote.${name}.fetch`).filter((spec) => /^\^|\*:refs\/remotes\//.test(spec));
    const refspecs = [`+${HEADS}${branch}:${REMOTES}${name}/${branch}`, ...tracking];
    await fetchRefs(git, name, refspecs, signal);
    return branch;
  };
  if (known === undefined) return fetch(await askDefaultBranch(git, name, signal));
  if (config.get(`remote.${name}.followremotehead`) === 'never')
    return fetch(known).catch(() => fetch(known));

  // Both at once, since the answer is nearly always the branch that we know.
  const [fetched, asked] = await Promise.allSettled([
    fetch(known),
    askDefaultBranch(git, name, signal, known),
  ]);
  if (asked.status === 'rejected') {
    if (fetched.status === 'rejected') throw fetched.reason;
    return known;
  }
  // The second try also covers a ref that someone else was fetching just then.
  if (asked.value === known) return fetched.status === 'fulfilled' ? known : fetch(known);
  await fetch(asked.value);
  await git.attempt(['symbolic-ref', headRefOf(name), `${REMOTES}${name}/${asked.value}`]);
  return asked.value;
}

/** A remote whose `HEAD` leads nowhere is taken to mean `known`, or else one of the usual names. */
async function askDefaultBranch(git: Git, remote: string, signal: AbortSignal, known?: string) {
  const guesses = [known ?? 'main', 'main', 'master'].map((branch) => HEADS + branch);
  const answer = await git.text(['ls-remote', '--symref', '--', remote, 'HEAD', ...guesses], { signal });
  const ref =
    /^ref: (refs\/heads\/\S+)\tHEAD$/m.exec(answer)?.[1] ??
    guesses.find((guess) => `${answer}\n`.includes(`\t${guess}\n`));
  if (ref) return ref.slice(HEADS.length);
  throw new CoppiceError('bad-ref', 'it has no default branch');
}
