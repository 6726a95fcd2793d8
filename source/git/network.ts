import type { Git } from './git.ts';

/** Git has no terminal already. This also keeps it from opening a window that nobody may see. */
export const unprompted = (git: Git): Git =>
  git.withEnv({ GIT_ASKPASS: '', SSH_ASKPASS_REQUIRE: 'never', GCM_INTERACTIVE: 'never' });

/** The commits at those of `refs` that the remote has now. */
export async function askRemote(git: Git, remote: string, refs: readonly string[], signal?: AbortSignal) {
  const rows = await unprompted(git).lines(['ls-remote', '--', remote, ...refs], { signal });
  // A pattern also matches the end of a longer name.
  const found = rows.map((row) => row.split('\t')).filter(([, ref = '']) => refs.includes(ref));
  return new Map(found.map(([id = '', ref = '']) => [ref, id]));
}

/** Fetches these refspecs, and none from the config. */
export async function fetchRefs(git: Git, remote: string, refspecs: readonly string[], signal?: AbortSignal) {
  const quietly = [
    '--quiet',
    '--no-write-fetch-head',
    '--no-recurse-submodules',
    '--no-auto-gc',
    '--no-prune',
  ];
  await unprompted(git).text(['fetch', ...quietly, '--refmap=', '--', remote, ...refspecs], { signal });
}

/** Git has one exit code for all of these, so its words tell them apart. */
const TROUBLES = {
  'no-such-ref': /couldn't find remote ref/,
  'host-key': /Host key verification failed/,
  key: /Permission denied \(|passphrase|sign_and_send_pubkey/i,
  'sign-in': /terminal prompts disabled|could not read (Username|Password)|Authentication failed|error: 401/,
  rights: /Permission to .* denied|error: 403|not allowed to (push|upload)/,
  unreachable: /unable to (access|connect|look up)|Could not (read from remote|resolve host)|not found/i,
};
export type Trouble = keyof typeof TROUBLES;

export function troubleIn(words: string): Trouble | undefined {
  return (Object.keys(TROUBLES) as Trouble[]).find((trouble) => TROUBLES[trouble].test(words));
}
