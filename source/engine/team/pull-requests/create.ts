import { creationPage } from '../../../forge/address.ts';
import { changedPaths } from '../../../git/status.ts';
import type { Entry } from '../../../model/entry.ts';
import { CoppiceError, describeError } from '../../../model/errors.ts';
import { type Creation, type Found, isOpen, type Proposal } from '../../../model/pull-request.ts';
import { readChanges } from '../../checkout/changes.ts';
import { expectSound } from '../../core/checkout.ts';
import type { Context } from '../../core/context.ts';
import { lastSeenPullRequests } from '../../status/pull-request.ts';
import { pushWorktree } from '../push.ts';
import { askForge } from './ask.ts';
import { currentPullRequest, expectOpen, isFromBranch, readPullRequests } from './read.ts';
import { type ForgeSite, findSite, hasForge, headOf, type Site, whyNoForge } from './site.ts';
import { suggestWording } from './wording.ts';

export type CreateRequest = {
  title?: string;
  body?: string;
  draft?: boolean;
  into?: string;
  commit?: string;
  /** It fails where it would open one. */
  onlyUpdate?: boolean;
};

/** What `createPullRequest` would send. It asks nothing of the network. */
export async function proposePullRequest(context: Context, entry: Entry): Promise<Proposal> {
  expectSound(entry);
  const site = await findSite(context, entry);
  if (!site.remote) throw whyNoForge(site);
  const base = entry.target;
  const { title, body } = await suggestWording(context, site, entry, base ?? entry.branch);
  const where = site.project ? `${site.project.host}/${site.project.path}` : site.remote;
  const status = await readChanges(context, entry);
  return { title, body, base, where, head: status.head, uncommitted: changedPaths(status).length };
}

/** Pushes, then opens a pull request unless one is open. Whatever fails, asking again is safe. */
export async function createPullRequest(
  context: Context,
  entry: Entry,
  request: CreateRequest,
): Promise<Creation> {
  expectSound(entry);
  const site = await findSite(context, entry);
  if (!site.remote) throw whyNoForge(site);
  const open = hasForge(site) ? await openAlready(context, site, entry, request) : undefined;
  if (open) tellWhatIsUnused(context, open, request);
  if (open && !isFromBranch(site, entry, open)) {
    // A push would only make a new branch, and leave the pull request as it is.
    context.notify(
      'warning',
      `Nothing was pushed: #${open.number} comes from ${open.branch} in ${open.headProject ?? 'a deleted fork'}, which this branch is not pushed to.`,
    );
    return described(context, entry, { outcome: 'exists' });
  }
  const base = open?.base ?? (await chooseBase(context, site, entry, request));
  const pushed = await pushWorktree(context, entry, { commit: request.commit });
  const head = headOf(site, entry);
  if (!hasForge(site) || !head) {
    const { message, hint } = whyNoForge({
      ...site,
      ...(!head && { remote: pushed.remote, project: undefined }),
    });
    context.notify('info', `${message} ${hint}`);
    return {
      outcome: 'pushed',
      pushed,
      url: site.project && head && creationPage(site.kind, site.project, head, base),
    };
  }
  try {
    const suggested = open ? undefined : await suggestWording(context, site, entry, base);
    const { title = suggested?.title ?? '', body = suggested?.body ?? '', draft = false } = request;
    const number =
      open?.number ??
      (await askForge(context, site, () => site.forge.create({ head, base, title, body, draft })));
    await readPullRequests(context, site, [entry], number);
    return described(context, entry, { outcome: open ? 'exists' : 'created', pushed });
  } catch (error) {
    context.signal?.throwIfAborted();
    const {
      code,
      message,
      hint = `Is ${base} on ${site.remote}? --into names another branch.`,
    } = describeError(error);
    const again = `Then run "coppice pr create ${entry.name}" again: it never opens a second one.`;
    throw new CoppiceError(code, `${entry.branch} was pushed, but: ${message}`, `${hint} ${again}`);
  }
}

async function openAlready(context: Context, site: ForgeSite, entry: Entry, { onlyUpdate }: CreateRequest) {
  context.notify('progress', `Asking ${site.project.host}`);
  const pull = await currentPullRequest(context, site, entry);
  if (onlyUpdate) expectOpen(entry, pull);
  if (!pull || isOpen(pull)) return pull;
  const status = await readChanges(context, entry);
  if (pull.state === 'merged' && pull.head === status.head && changedPaths(status).length === 0)
    throw new CoppiceError(
      'refused',
      `#${pull.number} is merged, and "${entry.name}" has no later work.`,
      `"coppice remove ${entry.name}" clears it away.`,
    );
  context.notify('info', `Its earlier pull request, #${pull.number}, is ${pull.state}.`);
  return undefined;
}

function tellWhatIsUnused(context: Context, open: Found, { title, body, draft, into }: CreateRequest): void {
  const unused = [
    title !== undefined && title !== open.title && 'title',
    body !== undefined && 'body',
    into !== undefined && into !== open.base && 'base',
    draft && open.state !== 'draft' && 'state',
  ].flatMap((part) => part || []);
  if (unused.length === 0) return;
  const parts = new Intl.ListFormat('en-GB').format(unused);
  context.notify(
    'warning',
    `#${open.number} is open already, and keeps its ${parts}. Edit it at ${open.url}`,
  );
}

async function chooseBase(context: Context, site: Site, entry: Entry, { into }: CreateRequest) {
  const { name, baseRef, branch } = entry;
  const base = into ?? entry.target;
  const another = `coppice pr create ${name} --into BRANCH`;
  if (base === undefined)
    throw new CoppiceError(
      'refused',
      `"${name}" began at ${baseRef}, which is no branch to merge into.`,
      another,
    );
  if (base === branch && headOf(site, entry)?.project === site.project?.path)
    throw new CoppiceError('refused', `A pull request cannot merge ${base} into itself.`, another);
  const isEmpty = (await suggestWording(context, site, entry, base)).commits === 0;
  // With uncommitted work the push says what to do, or commits it.
  if (isEmpty && changedPaths(await readChanges(context, entry)).length === 0)
    throw new CoppiceError(
      'refused',
      `"${name}" has no commit that ${base} lacks.`,
      'Commit some work first.',
    );
  if (!into && entry.targetGuessed)
    context.notify('warning', `Nobody chose a target, so ${base} is a guess.`);
  return base;
}

function described(context: Context, entry: Entry, creation: Creation): Creation {
  return { ...lastSeenPullRequests(context)(entry), ...creation };
}
