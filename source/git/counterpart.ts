import type { GitConfig } from './config.ts';
import { HEADS, REMOTES } from './refs.ts';

export type RemoteBranch = { remote: string; branch: string };

export function remotesOf(config: GitConfig): string[] {
  return [...new Set(config.entries.flatMap(([key]) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []))];
}

/** The remote branch that a local branch is set to track. */
export function upstreamOf(config: GitConfig, local: string): RemoteBranch | undefined {
  const [remote = '', merge] = [config.get(`branch.${local}.remote`), config.get(`branch.${local}.merge`)];
  const isKnown = merge?.startsWith(HEADS) && remotesOf(config).includes(remote);
  return merge && isKnown ? { remote, branch: merge.slice(HEADS.length) } : undefined;
}

/**
 * The remote that the default branch tracks; else `origin`, or the only one.
 * `likelyDefaults` are local branches to try before the usual names.
 */
export function mainRemote(config: GitConfig, likelyDefaults: readonly string[] = []): string | undefined {
  const remotes = remotesOf(config);
  const usual = [config.get('init.defaultbranch') ?? 'main', 'main', 'master', 'trunk', 'develop'];
  const tracked = [...likelyDefaults, ...usual]
    .map((local) => upstreamOf(config, local)?.remote)
    .find(Boolean);
  return tracked ?? remotes.find((remote) => remote === 'origin' || remotes.length === 1);
}

/** The ref that stands for a local branch on its remote. It need not exist. */
export function remoteCounterpart(config: GitConfig, local: string): string | undefined {
  const upstream = upstreamOf(config, local);
  // A feature branch that tracks origin/main was only started there.
  const remote = upstream?.branch === local ? upstream.remote : mainRemote(config);
  return remote && `${REMOTES}${remote}/${local}`;
}

/** Splits a name such as `origin/feature`. A remote's name may itself hold a slash. */
export function splitRemoteBranch(config: GitConfig, name: string): RemoteBranch {
  const known = remotesOf(config).filter((remote) => name.startsWith(`${remote}/`));
  const remote = known.sort((a, b) => b.length - a.length)[0] ?? name.slice(0, name.indexOf('/'));
  return { remote, branch: name.slice(remote.length + 1) };
}

/** Where GitHub and GitLab keep a pull request's commits. */
export const pullRefsFor = (number: number) => [
  `refs/pull/${number}/head`,
  `refs/merge-requests/${number}/head`,
];

/** The pull request's ref that a local branch follows, as `open --pr` and `gh pr checkout` set it for a fork's. */
export function pullRefOf(config: GitConfig, local: string): string | undefined {
  const merge = config.get(`branch.${local}.merge`);
  return /^refs\/(pull|merge-requests)\//.test(merge ?? '') ? merge : undefined;
}

/** Where `git push` would send a local branch. It may be an address, and not a remote's name. */
export function pushRemoteOf(config: GitConfig, local: string): string | undefined {
  const keys = [`branch.${local}.pushremote`, 'remote.pushdefault', `branch.${local}.remote`];
  return keys.map((key) => config.get(key)).find((remote) => remote && remote !== '.') ?? mainRemote(config);
}
