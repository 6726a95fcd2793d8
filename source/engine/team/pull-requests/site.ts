import { projectAt } from '../../../forge/address.ts';
import { findForge, type Hosted, PROGRAMS } from '../../../forge/find.ts';
import type { Head } from '../../../forge/forge.ts';
import { branchAtAGlance } from '../../../git/admin-folder.ts';
import { type GitConfig, readConfig } from '../../../git/config.ts';
import { mainRemote, pushRemoteOf, remotesOf } from '../../../git/counterpart.ts';
import type { Entry } from '../../../model/entry.ts';
import { CoppiceError } from '../../../model/errors.ts';
import { gitOf } from '../../core/checkout.ts';
import type { Context } from '../../core/context.ts';

/** Where a repository's pull requests are. */
export type Site = Partial<Hosted> & { commonDir: string; config: GitConfig; remote?: string };
export type ForgeSite = Site & Required<Hosted> & { remote: string };

export async function findSite(context: Context, { commonDir }: Pick<Entry, 'commonDir'>): Promise<Site> {
  const config = await readConfig(gitOf(context, { commonDir }));
  const remote = baseRemote(config);
  const caller = { env: context.host.env, signal: context.signal };
  return { commonDir, config, remote, ...(remote && (await findForge(caller, urlsOf(config, remote)))) };
}

export const hasForge = (site: Site): site is ForgeSite => site.forge !== undefined;

export async function expectForge(context: Context, entry: Pick<Entry, 'commonDir'>): Promise<ForgeSite> {
  const site = await findSite(context, entry);
  if (!hasForge(site)) throw whyNoForge(site);
  return site;
}

export function whyNoForge({ remote, project, kind }: Site): CoppiceError {
  const fail = (message: string, hint: string) => new CoppiceError('no-forge', message, hint);
  if (!remote) return fail('The repository has no main remote.', 'Add one: git remote add origin URL');
  if (!project)
    return fail(`The remote ${remote} is not on GitHub or GitLab.`, '"coppice push" needs neither.');
  const signIn = (name: string) => `"${name} auth login --hostname ${project.host}"`;
  if (kind)
    return fail(`${PROGRAMS[kind]} is not installed.`, `Install it, then run ${signIn(PROGRAMS[kind])}.`);
  return fail(
    `Neither gh nor glab is signed in to ${project.host}.`,
    `If it is a GitHub, run ${signIn('gh')}; if a GitLab, ${signIn('glab')}.`,
  );
}

/** An agent may have moved to another branch, which is then the one that is pushed and has the pull request. */
export function asCheckedOut(entry: Entry): Entry {
  const branch = branchAtAGlance(entry.adminDir) ?? entry.branch;
  return branch === entry.branch ? entry : { ...entry, branch, pullRequestNumber: undefined };
}

/** The branch as the forge knows it. It is absent if the branch is pushed to no forge. */
export function headOf({ config, project }: Site, { branch }: Entry): Head | undefined {
  const remote = pushRemoteOf(config, branch);
  const projects = remote ? urlsOf(config, remote, 'pushurl').flatMap((url) => projectAt(url) ?? []) : [];
  // A host that differs may be an alias in ssh's settings.
  const pushedTo = projects.find(({ host }) => host === project?.host) ?? projects[0];
  return pushedTo && { branch, project: pushedTo.path };
}

/** "gh repo set-default" marks a remote. A remote that is merely called upstream never gets a pull request. */
function baseRemote(config: GitConfig): string | undefined {
  const isMarked = (remote: string) =>
    ['gh', 'glab'].some((program) => config.get(`remote.${remote}.${program}-resolved`) === 'base');
  return remotesOf(config).find(isMarked) ?? mainRemote(config);
}

/** Each as it is written, then as `insteadOf` rewrites it: either may be the one that names the forge. */
function urlsOf(config: GitConfig, remote: string, first = 'url'): string[] {
  const rules = config.entries
    .flatMap(([key, prefix]) => (/^url\..+\.insteadof$/.test(key) ? { prefix, to: key.slice(4, -10) } : []))
    .sort((a, b) => b.prefix.length - a.prefix.length);
  return [first, 'url']
    .flatMap((key) => config.all(`remote.${remote}.${key}`).slice(0, 1))
    .flatMap((url) => {
      const rule = rules.find(({ prefix }) => url.startsWith(prefix));
      return rule ? [url, rule.to + url.slice(rule.prefix.length)] : [url];
    });
}
