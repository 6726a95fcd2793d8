import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { readTrust } from '../../store/trust.ts';
import { type Context, untrusted } from '../core/context.ts';
import { SCRIPT_KINDS, type ScriptKind, type Source, scriptSources } from './runnables.ts';
import { questionFor, trustWhatWasInUse } from './trust.ts';

// Every script and named command of a repository passes here, twice. `expectTrust` comes before an operation
// changes anything, so that it can be refused, or tried again once a person has answered. `whyNotRun` comes last.

/** Where something would run. */
export type Site = Pick<Entry, 'sourceRoot' | 'untrusted'>;

/** Why nothing of the repository's may run there, whatever it says. Ends a sentence that begins with its name. */
function whyNothingMayRun(context: Context, site: Site): string | undefined {
  if (!context.trusted) return 'may not run without the scope operator.admin';
  if (site.untrusted) return 'may not run on a stranger\'s code ("coppice open --trust" agrees to that)';
  return undefined;
}

export function whyNotRun(context: Context, site: Site, source: Source | undefined): string | undefined {
  const obstacle = whyNothingMayRun(context, site);
  if (obstacle || !source || verdictOn(context, site, source) === 'run') return obstacle;
  return 'is not trusted as it is now ("coppice trust" agrees to it)';
}

/** `later` are those that may follow with nobody at hand. A person who is here now is asked about them too. */
export async function expectTrust(context: Context, site: Site, now: Source[], later: Source[] = []) {
  await trustWhatWasInUse(context);
  if (whyNothingMayRun(context, site)) return;
  const open = [...now, ...(context.trustPrompt ? later : [])].filter(
    (source) => verdictOn(context, site, source) === 'ask',
  );
  if (open.length === 0) return;
  const names = open.map(({ name }) => name).join(', ');
  throw new CoppiceError(
    'untrusted',
    `Nobody has agreed to ${names} in ${site.sourceRoot} as it is now. Read it, then run "coppice trust" there.`,
    undefined,
    { question: await questionFor(context, site.sourceRoot) },
  );
}

export function expectTrustedScripts(context: Context, site: Site, kinds: readonly ScriptKind[]) {
  return expectTrust(context, site, scriptSources(site.sourceRoot, kinds));
}

/** A new worktree may be checked and removed by itself, as a run's is. */
export function expectTrustToCreate(context: Context, site: Site) {
  const later = context.trustPrompt ? scriptSources(site.sourceRoot, SCRIPT_KINDS.slice(1)) : [];
  return expectTrust(context, site, scriptSources(site.sourceRoot, ['setup']), later);
}

/** For an act that no person asked for: it may do no more in a worktree than all who have worked there could. */
export function unattendedIn(context: Context, { restricted }: Pick<Entry, 'restricted'>): Context {
  return restricted ? untrusted(context) : context;
}

function verdictOn({ layout, config, trustPrompt }: Context, site: Site, { name, digest }: Source) {
  const { trusted, declined, beforeExposure } = readTrust(layout, site.sourceRoot);
  if (trusted[name] === digest) return 'run';
  if (trustPrompt) return trustPrompt.declined.has(digest) ? 'skip' : 'ask';
  if (config.scripts.require_trust) return 'ask';
  if (beforeExposure && beforeExposure[name] !== digest) return 'skip';
  return declined[name] === digest ? 'skip' : 'run';
}
