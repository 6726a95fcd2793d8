import { isSamePath } from '../../../forge/forge.ts';
import { HEADS } from '../../../git/refs.ts';
import type { Entry } from '../../../model/entry.ts';
import { CoppiceError } from '../../../model/errors.ts';
import { type Found, isOpen } from '../../../model/pull-request.ts';
import { changeForgeNotes, readForgeNotes } from '../../../store/forge-notes.ts';
import { readTips } from '../../branches/divergence.ts';
import type { Context } from '../../core/context.ts';
import { announce } from './announce.ts';
import { askForge } from './ask.ts';
import { type ForgeSite, headOf, type Site } from './site.ts';

/** Asks once for the pull requests of `entries`, notes them, and tells of changes. `number` is for a single entry. */
export async function readPullRequests(context: Context, site: ForgeSite, entries: Entry[], number?: number) {
  const { layout, host, registry } = context;
  const { commonDir } = site;
  const { pulls } = readForgeNotes(layout, commonDir);
  const known = ({ id, branch }: Entry) => (pulls[id]?.branch === branch ? pulls[id] : undefined);
  const numberOf = (entry: Entry) => number ?? known(entry)?.number ?? entry.pullRequestNumber;
  // A finished one may be followed by another from the same branch.
  const withoutOpenOne = entries.filter((entry) => !number && !isOpen(known(entry) ?? { state: 'closed' }));
  const wanted = {
    branches: [...new Set(withoutOpenOne.map(({ branch }) => branch))],
    numbers: [...new Set(entries.flatMap((entry) => numberOf(entry) ?? []))],
  };
  const at = host.now();
  const found = await askForge(context, site, () => site.forge.list(wanted));
  const tips = await readTips(context, commonDir);
  const chosen = entries.map((entry) => {
    const isIts = (pull: Found) =>
      pull.number === numberOf(entry) || isFromBranch(site, entry, pull, tips.get(HEADS + entry.branch));
    const its = found.filter(isIts);
    return { entry, pull: its.find(isOpen) ?? its[0] };
  });
  const changes = await changeForgeNotes(layout, commonDir, (notes) => {
    const wasFailing = notes.problem !== undefined;
    notes.problem = notes.limit = undefined;
    const ids = new Set(registry.read().worktrees.map(({ id }) => id));
    for (const id of Object.keys(notes.pulls)) if (!ids.has(id)) delete notes.pulls[id];
    return chosen.flatMap(({ entry, pull }) => {
      const before = notes.pulls[entry.id];
      // A slow answer must not replace that to a later question.
      if (before && before.at > at && before.at <= host.now()) return [];
      if (pull) notes.pulls[entry.id] = { ...pull, at };
      else delete notes.pulls[entry.id];
      return pull ? { entry, before, pull, wasFailing } : [];
    });
  });
  for (const change of changes) announce(context, change);
  return chosen.map(({ pull }) => pull);
}

/** The worktree's pull request as it is now, for an act that a person has asked for. */
export async function currentPullRequest(context: Context, site: ForgeSite, entry: Entry) {
  const [pull] = await readPullRequests(context, site, [entry]);
  const head = pull && isOpen(pull) ? undefined : headOf(site, entry);
  const number = head && (await askForge(context, site, () => site.forge.findOpen(head)));
  return number ? (await readPullRequests(context, site, [entry], number))[0] : pull;
}

export function expectOpen({ name }: Entry, pull: Found | undefined): asserts pull is Found {
  const create = `"coppice pr create ${name}"`;
  if (!pull) throw new CoppiceError('not-found', `"${name}" has no pull request.`, `${create} opens one.`);
  if (isOpen(pull)) return;
  const canReopen = pull.state === 'closed' && pull.headProject;
  throw new CoppiceError(
    'refused',
    `#${pull.number} is ${pull.state}${pull.headProject ? '' : ', and its fork has been deleted'}.`,
    `${canReopen ? `Reopen it at ${pull.url}, or ` : ''}${create} opens a new one.`,
  );
}

/** A stranger's fork may have a branch of the same name, and so may work that ended before this began. */
export function isFromBranch(site: Site, entry: Entry, pull: Found, tip?: string): boolean {
  if (pull.branch !== entry.branch) return false;
  const project = headOf(site, entry)?.project;
  // The forge follows a repository that has been renamed, and the remote's URL does not.
  const isFromThere = isSamePath(project, site.project?.path)
    ? pull.isOwn
    : isSamePath(project, pull.headProject);
  return isFromThere && (isOpen(pull) || pull.head === tip || (pull.closedAt ?? 0) > entry.createdAt);
}
