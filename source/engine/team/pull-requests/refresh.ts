import { HEADS, REMOTES } from '../../../git/refs.ts';
import { type Entry, isLive } from '../../../model/entry.ts';
import { describeError, type ErrorReport, hasCode } from '../../../model/errors.ts';
import { changeForgeNotes, readForgeNotes } from '../../../store/forge-notes.ts';
import { readTips } from '../../branches/divergence.ts';
import type { Context } from '../../core/context.ts';
import { logEvent } from '../../core/stage.ts';
import { noteMerges } from './merged.ts';
import { readPullRequests } from './read.ts';
import { isDue } from './schedule.ts';
import { asCheckedOut, type ForgeSite } from './site.ts';

/**
 * Asks about all of a repository's worktrees in one request, unless any process has in the last minute.
 * Returns why the last question failed, if it did.
 */
export async function refreshRepository(
  context: Context,
  site: ForgeSite,
  isBare: boolean,
): Promise<ErrorReport | undefined> {
  const { layout, host, registry } = context;
  const { commonDir } = site;
  const live = registry.read().worktrees.filter((entry) => entry.commonDir === commonDir && isLive(entry));
  const entries = await published(context, site, live.map(asCheckedOut));
  if (entries.length === 0) return undefined;
  const isAsking = isDue(readForgeNotes(layout, commonDir), host.now(), isBare);
  if (isAsking) await ask(context, site, entries, isBare);
  const { problem } = readForgeNotes(layout, commonDir);
  if (!problem || isAsking || problem.code === 'rate-limited') return problem;
  // The person may have put it right since.
  return { ...problem, message: `When last asked, which is done once a minute: ${problem.message}` };
}

async function ask(context: Context, site: ForgeSite, entries: Entry[], isBare: boolean): Promise<void> {
  const { layout, host } = context;
  const { commonDir } = site;
  // The turn is taken before the question is put, so that no other process asks meanwhile.
  const before = await changeForgeNotes(layout, commonDir, (notes) => {
    if (!isDue(notes, host.now(), isBare)) return undefined;
    notes.askedAt = host.now();
    return notes;
  });
  if (!before) return;
  try {
    await readPullRequests(context, site, entries);
    // The request left some time after the turn was taken, and the next must be a minute behind it.
    await changeForgeNotes(layout, commonDir, (notes) => {
      notes.askedAt = host.now();
    });
  } catch (error) {
    if (!hasCode(error, 'rate-limited', 'signed-out', 'forge-unreachable', 'forge-refused')) throw error;
    const mayBeOurs = isBare && !hasCode(error, 'rate-limited');
    await changeForgeNotes(layout, commonDir, (notes) => {
      notes.askedAt = host.now();
      if (mayBeOurs) Object.assign(notes, { problem: before.problem, bareFailedAt: host.now() });
      else if (hasCode(error, 'forge-refused')) notes.problem = describeError(error);
    });
    const { code, message: detail } = describeError(error);
    if (!mayBeOurs && before.problem?.code !== code)
      for (const entry of entries.filter(({ id }) => before.pulls[id]))
        logEvent(context, 'pull-request', entry, { ok: false, detail });
    return;
  }
  await noteMerges(context, site, entries);
}

/** Someone who never pushes causes no request. */
async function published(context: Context, { commonDir, config }: ForgeSite, entries: Entry[]) {
  const { pulls } = readForgeNotes(context.layout, commonDir);
  const onRemotes = [...(await readTips(context, commonDir)).keys()].filter((ref) => ref.startsWith(REMOTES));
  return entries.filter(
    ({ id, branch, pullRequestNumber }) =>
      pulls[id] ||
      pullRequestNumber ||
      config.get(`branch.${branch}.merge`) === HEADS + branch ||
      onRemotes.some((ref) => ref.endsWith(`/${branch}`)),
  );
}
