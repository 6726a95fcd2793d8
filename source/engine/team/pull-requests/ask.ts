import { RateLimit } from '../../../forge/failure.ts';
import { CoppiceError, describeError, hasCode } from '../../../model/errors.ts';
import { count } from '../../../model/text.ts';
import { changeForgeNotes, readForgeNotes } from '../../../store/forge-notes.ts';
import type { Context } from '../../core/context.ts';
import { LONGEST_PAUSE_MS, MINUTE_MS, pauseLeft } from './schedule.ts';
import type { ForgeSite } from './site.ts';

/** Every use of a forge passes here, so that all processes keep one pause after a rate limit. */
export async function askForge<Answer>(context: Context, site: ForgeSite, question: () => Promise<Answer>) {
  const { layout, host } = context;
  const pause = pauseLeft(readForgeNotes(layout, site.commonDir), host.now());
  if (pause > 0) throw limited(site, pause);
  try {
    return await question();
  } catch (error) {
    if (!hasCode(error, 'rate-limited', 'signed-out', 'forge-unreachable')) throw error;
    await changeForgeNotes(layout, site.commonDir, (notes) => {
      notes.problem = describeError(error);
      if (!(error instanceof RateLimit)) return;
      const times = (notes.limit?.count ?? 0) + 1;
      const waitMs = Math.min(Math.max(error.waitMs, MINUTE_MS * 2 ** times), LONGEST_PAUSE_MS);
      notes.limit = { count: times, until: host.now() + waitMs };
      notes.problem.hint = 'Coppice will ask again by itself.';
    });
    throw error instanceof RateLimit
      ? limited(site, pauseLeft(readForgeNotes(layout, site.commonDir), host.now()))
      : error;
  }
}

function limited({ project }: ForgeSite, pauseMs: number): CoppiceError {
  const wait = count(Math.ceil(pauseMs / MINUTE_MS), 'minute');
  return new CoppiceError('rate-limited', `${project.host} is limiting requests.`, `Try again in ${wait}.`);
}
