import { CoppiceError } from '../model/errors.ts';
import type { DiffScope } from '../model/review.ts';
import { printable } from '../model/text.ts';
import { worktreeReference } from './arguments.ts';
import { type Handler, type Invocation, usageError } from './command.ts';
import type { Flags } from './flags.ts';
import { printBytes, printsToTerminal } from './output.ts';

export const diff: Handler = async (invocation) => {
  const { args, flags, call, notify } = invocation;
  const asked = { id: worktreeReference(args[0]), scope: scopeOf(flags) };
  if (asked.scope) await expectScopes(invocation);
  if (!flags.json && !printsToTerminal()) {
    printBytes(Buffer.from((await call('worktrees.patch', asked)).base64, 'base64'));
    return undefined;
  }
  const json = await call('worktrees.diff', asked);
  if (json.truncated)
    notify({
      kind: 'warning',
      text: 'The patch is cut off at 8 MiB. Into a pipe or a file, and without --json, it is whole.',
    });
  return { json, text: () => printable(json.patch) };
};

export const review: Handler = async (invocation) => {
  const { args, flags, call } = invocation;
  const id = worktreeReference(args[0]);
  if (flags.done) {
    const json = await call('review.done', { id });
    const next = `"coppice diff ${json.name} --since-review" shows what changes next.`;
    return { json, text: () => printable(`${json.name} is reviewed up to here. ${next}`) };
  }
  const { canShowUi, showUi } = await import('./ui.ts');
  return canShowUi(flags) ? showUi(invocation, { review: id }) : diff(invocation);
};

function scopeOf({ turn, uncommitted, 'since-review': sinceReview }: Flags): DiffScope | undefined {
  if ([turn, uncommitted, sinceReview].filter((flag) => flag !== undefined).length > 1)
    throw usageError('--turn, --uncommitted and --since-review exclude each other.', 'diff');
  if (turn === undefined) return uncommitted ? 'uncommitted' : sinceReview && 'since-review';
  if (!/^[1-9]\d{0,8}$/.test(turn))
    throw usageError(`--turn must be a turn's number, from 1, not "${turn}".`, 'diff');
  return Number(turn);
}

/** An older gateway would only say that it does not know the parameter. */
async function expectScopes({ connect }: Invocation): Promise<void> {
  const obstacle = (await connect()).obstacle('review.diff');
  if (obstacle) throw new CoppiceError('unavailable', obstacle);
}
