import type { Author } from '../../git/history.ts';
import { commitTree, hasTrustedSignature, signOff, takesStrategyOptions } from '../../git/merge.ts';
import { type MergeSettings, mergeSettings } from '../../git/merge-settings.ts';
import { writeOwnCommit } from '../../git/objects.ts';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError } from '../../model/errors.ts';
import { gitForMerging } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';
import { type Draft, passHooks } from './hooks.ts';
import type { Rules } from './rules.ts';
import { withoutPrompt } from './signing.ts';

export type Manner = { into: string; rules: Rules; settings: MergeSettings; dryRun?: boolean };

/** A commit for the target, as the user's own git would make it. */
export async function writeCommit(
  context: Context,
  entry: Entry,
  { into, rules, settings, dryRun }: Manner,
  { author, ...draft }: Draft & { author?: Author },
): Promise<string> {
  const git = gitForMerging(context, entry);
  // A dry run must neither run a hook nor ask for a passphrase.
  if (dryRun) return writeOwnCommit(git, { ...draft, at: 0 });
  const message = settings.signOff ? await signOff(git, draft.message) : draft.message;
  const passed = await passHooks(context, entry, rules, { ...draft, message }, { into, ...settings });
  const { signWith } = settings;
  return withoutPrompt(context, git, { signs: signWith !== undefined, runsHooks: false }, (quiet, signal) =>
    commitTree(quiet, { ...passed, author, signWith }, signal),
  );
}

/** Git's settings for a merge into a branch. Those that cannot be followed are named. */
export async function settingsFor(context: Context, { config }: Rules, into: string): Promise<MergeSettings> {
  const settings = mergeSettings(config, into);
  const isTooOld = settings.strategyOptions.length > 0 && !(await takesStrategyOptions(context.git));
  const tooNew = isTooOld ? settings.strategyOptions.map((option) => `-X${option} (it needs git 2.44)`) : [];
  const ignored = [...settings.unsupported, ...tooNew];
  if (ignored.length > 0)
    context.notify('warning', `Coppice cannot follow these of git's merge settings: ${ignored.join(', ')}.`);
  return isTooOld ? { ...settings, strategyOptions: [] } : settings;
}

export async function expectSigned(context: Context, entry: Entry, { config }: Rules, tip: string) {
  if (await hasTrustedSignature(gitForMerging(context, entry), config, tip)) return;
  throw new CoppiceError(
    'refused',
    `"${entry.name}" was not merged: git is set to verify signatures (merge.verifySignatures), and ${tip.slice(0, 8)} has no good, trusted one.`,
    'Sign it in the worktree with "git commit --amend --no-edit -S", then merge again.',
  );
}
