import type { Head, Project } from './forge.ts';

export type Kind = 'github' | 'gitlab';

/** Where the forges listen for SSH on port 443. */
const SSH_HOSTS = new Map([
  ['ssh.github.com', 'github.com'],
  ['altssh.gitlab.com', 'gitlab.com'],
]);

/** The project that a remote's URL names. A path on this machine names none. */
export function projectAt(remoteUrl: string): Project | undefined {
  const [, authority = '', rest = ''] =
    /^(?:https?|git|ssh|git\+ssh):\/\/([^/]+)\/(.+)$/i.exec(remoteUrl) ??
    /^([^/:]+):(?!\/\/)(.+)$/.exec(remoteUrl) ??
    [];
  const withPort = authority.replace(/^.*@/, '').toLowerCase();
  const host = /^http/i.test(remoteUrl) ? withPort.replace(/:443$/, '') : withPort.replace(/:\d+$/, '');
  const path = rest.replace(/^\/|(\.git)?\/?$/g, '');
  const isPlain = /^\w[\w.-]*(:\d+)?$/.test(host) && /^\w[\w.-]*(\/(?!\.+(\/|$))[\w.-]+)+$/.test(path);
  return isPlain ? { host: SSH_HOSTS.get(host) ?? host, path } : undefined;
}

/** The ref at which a forge serves a pull request's commits, even those of a deleted fork. */
export const headRef = (kind: Kind, number: number) =>
  `refs/${kind === 'github' ? 'pull' : 'merge-requests'}/${number}/head`;

/** The page on which a person opens a pull request by hand. For an unknown forge, the project's own page. */
export function creationPage(
  kind: Kind | undefined,
  { host, path }: Project,
  head: Head,
  base: string,
): string {
  if (kind === 'gitlab') {
    const branches = { 'merge_request[source_branch]': head.branch, 'merge_request[target_branch]': base };
    return `https://${host}/${head.project}/-/merge_requests/new?${new URLSearchParams(branches)}`;
  }
  if (!kind) return `https://${host}/${path}`;
  const encoded = (branch: string) => branch.split('/').map(encodeURIComponent).join('/');
  const fork = head.project === path ? '' : `${ownerOf(head.project)}:`;
  return `https://${host}/${path}/compare/${encoded(base)}...${fork}${encoded(head.branch)}?expand=1`;
}

export const ownerOf = (path: string) => path.slice(0, path.indexOf('/'));
