import type { DiffScope } from '../../../model/review.ts';
import type { Store } from '../../store/store.ts';
import { load } from './load.ts';
import type { Review } from './review.ts';

const TITLES = { all: 'all changes', uncommitted: 'uncommitted', 'since-review': 'since review' };
const NOTHING = {
  all: 'No changes since its base.',
  uncommitted: 'Nothing is uncommitted.',
  'since-review': 'Nothing has changed since the last review.',
};

export function titleOf({ scope, turns }: Review): string {
  return typeof scope === 'number'
    ? `turn ${scope}${turns.length > 0 ? ` of ${turns.length}` : ''}`
    : TITLES[scope];
}

export const whyEmpty = ({ scope }: Review) =>
  typeof scope === 'number' ? `Turn ${scope} changed no file.` : NOTHING[scope];

/** All, uncommitted, the last turn if there is one, since review, and round again. */
export async function nextScope(store: Store, review: Review): Promise<void> {
  const { scope } = review;
  const next: DiffScope | undefined =
    scope === 'all' ? 'uncommitted' : scope === 'since-review' ? 'all' : undefined;
  const turn = scope === 'uncommitted' ? (await readTurns(store, review)).at(-1)?.n : undefined;
  if (review.scope === scope) await load(store, review, next ?? turn ?? 'since-review');
}

/** From any other scope, it goes to the last turn. */
export async function stepTurn(store: Store, review: Review, by: 1 | -1): Promise<void> {
  const turns = await readTurns(store, review);
  const { scope } = review;
  const turn = typeof scope === 'number' ? turns.find(({ n }) => n === scope + by) : turns.at(-1);
  if (turn) return load(store, review, turn.n);
  store.messages.say(
    turns.length > 0 ? `This is the ${by > 0 ? 'last' : 'first'} turn.` : 'It has had no turn.',
  );
}

async function readTurns({ client }: Store, review: Review) {
  const answer = await client.call('worktrees.turns', { id: review.worktree.id }).catch(() => undefined);
  review.turns = answer?.turns ?? review.turns;
  return review.turns;
}
