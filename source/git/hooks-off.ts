// A hook is a file in the hooks folder, a file system monitor or, since git 2.54, a command set in config.

/** Every event that git fires on this side of a connection, but for those of `send-email` and `p4`. */
const EVENTS = [
  'applypatch-msg',
  'commit-msg',
  'post-applypatch',
  'post-checkout',
  'post-commit',
  'post-index-change',
  'post-merge',
  'post-rewrite',
  'pre-applypatch',
  'pre-auto-gc',
  'pre-commit',
  'pre-merge-commit',
  'pre-push',
  'pre-rebase',
  'prepare-commit-msg',
  'reference-transaction',
];

/** Git passes these on to submodules. A git that does not know one of them ignores it. */
export const HOOKS_OFF: Readonly<Record<string, string>> = {
  'core.hooksPath': '/dev/null',
  'core.fsmonitor': 'false',
  ...Object.fromEntries(EVENTS.map((event) => [`hook.${event}.enabled`, 'false'])),
};

/** Commands that write neither a ref nor an index, as long as optional locks are off. */
const FIRES_NO_HOOK =
  /^(cat-file|check-[a-z-]+|commit-tree|config|diff-[a-z]+|for-each-ref|hash-object|ls-[a-z]+|merge-base|merge-tree|mktree|patch-id|rev-list|rev-parse|status|var)$/;

/** Git 2.54 alone has hooks in its config and no switch for a whole event. */
export function needsHookNames(version: string, verb = ''): boolean {
  return /^2\.54\b/.test(version) && !FIRES_NO_HOOK.test(verb);
}

export const LIST_HOOKS = ['config', '-z', '--name-only', '--get-regexp', String.raw`^hook\..*\.event$`];

/** The options and environment that turn off each hook that `LIST_HOOKS` printed. */
export function offByName(listing: string) {
  const keys = [...new Set(listing.split('\0').filter(Boolean))];
  return {
    // Unlike -c, this option takes a name with "=" in it.
    options: keys.map((key) => `--config-env=${key.replace(/event$/, 'enabled')}=COPPICE_HOOK_ENABLED`),
    env: { COPPICE_HOOK_ENABLED: 'false' },
  };
}
