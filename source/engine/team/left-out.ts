import { MODE } from '../../git/index-file.ts';
import type { TreeChange } from '../../git/objects.ts';
import { changedPaths, type Status } from '../../git/status.ts';
import type { LeftOutReason } from '../../model/checkpoint.ts';
import { CoppiceError } from '../../model/errors.ts';
import { someOf } from '../../model/text.ts';
import { fromRaw } from '../../system/raw-path.ts';
import type { CheckoutState } from '../checkpoints/state.ts';

// A captured state does not hold every file, and work is moved whole or not at all.

const CAUSES: Record<LeftOutReason, string> = {
  provisioned: 'provisioned',
  filtered: 'encrypted or filtered',
  'too-large': 'too large',
  repository: 'a submodule or another repository',
  unreadable: 'unreadable',
};

/** Refuses if some of the work is not in `state`. What was provisioned is not work. */
export function expectAllCaptured(
  state: Pick<CheckoutState, 'leftOut'>,
  status: Status,
  place: string,
): void {
  const changed = new Set(changedPaths(status).map((path) => path.replace(/\/$/, '')));
  const missing = state.leftOut.filter(({ path, reason }) => reason !== 'provisioned' && changed.has(path));
  const named = [
    ...status.conflicted.map((path) => `${fromRaw(path)} (an unresolved conflict)`),
    ...missing.map(({ path, reason }) => `${fromRaw(path)} (${CAUSES[reason]})`),
  ];
  if (named.length === 0) return;
  const hint = missing.some(({ reason }) => reason === 'too-large')
    ? 'Commit or ignore that first, or raise the limits under [snapshot] in config.toml.'
    : 'Commit or ignore that first.';
  throw cannotMove(place, named, hint);
}

export function expectNoSubmodule(changes: readonly TreeChange[], place: string, hint: string): void {
  const moved = changes.filter(({ mode, before }) => [mode, before.mode].includes(MODE.submodule));
  if (moved.length > 0)
    throw cannotMove(
      place,
      moved.map(({ path }) => `${fromRaw(path)} (a submodule)`),
      hint,
    );
}

const cannotMove = (place: string, named: string[], hint: string) =>
  new CoppiceError(
    'refused',
    `Not all the changes in ${place} can be moved, so none were: ${someOf(named)}.`,
    hint,
  );

/** The files that `changes` write keep the very bytes and permissions that they have in `source`. */
export function exactAfter(from: CheckoutState, changes: readonly TreeChange[], source?: CheckoutState) {
  const ids = new Map(changes.map(({ path, id }) => [path, id]));
  return [
    ...from.exact.filter(({ path }) => !ids.has(path)),
    ...(source?.exact.filter(({ path, id }) => ids.get(path) === id) ?? []),
  ];
}
