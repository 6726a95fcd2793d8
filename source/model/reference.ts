import { isLive } from './entry.ts';
import { CoppiceError } from './errors.ts';
import { didYouMean } from './nearest.ts';
import { someOf } from './text.ts';
import type { WorktreeRecord } from './worktree.ts';

export type Wanted = 'live' | 'removed' | 'any';
export type Matches<Row> = [Row, ...Row[]];

/** What a person may mean by `reference`: an id, a name, branch or path, what `others` match, or an id's prefix. */
export function matchReference<Row extends WorktreeRecord>(
  records: readonly Row[],
  reference: string,
  wanted: Wanted,
  others: ((record: Row) => boolean)[] = [],
): Matches<Row> {
  const matchers: ((record: Row) => boolean)[] = [
    ({ id }) => id === reference,
    ({ name, branch, path }) => name === reference || branch === reference || path === reference,
    ...others,
    ({ id }) => reference !== '' && id.startsWith(reference),
  ];
  const matches = matchers.map((matcher) => records.filter(matcher)).find((found) => found.length > 0) ?? [];
  const preferred = matches.filter((record) => isLive(record) === (wanted !== 'removed'));
  const [first, ...rest] = preferred.length > 0 ? preferred : matches;
  if (!first) {
    const hint = didYouMean(reference, new Set(records.map(({ name }) => name)));
    throw new CoppiceError(
      'not-found',
      `No worktree matches "${reference}".`,
      hint ?? '"coppice list" shows them all.',
    );
  }
  expectState(first, wanted);
  return [first, ...rest];
}

export function theOnly<Row extends WorktreeRecord>(reference: string, matches: Matches<Row>): Row {
  if (matches.length === 1) return matches[0];
  const candidates = matches.slice(0, 20).map(describeCandidate).join('\n');
  throw new CoppiceError(
    'ambiguous',
    `"${reference}" matches several worktrees:\n${candidates}`,
    'Use an id.',
  );
}

/** Like `theOnly`, but a name that was removed more than once in one repository means the last removal. */
export function theLastRemoved<Row extends WorktreeRecord & { commonDir?: string }>(
  reference: string,
  matches: Matches<Row>,
  tell: (text: string) => void,
): Row {
  const [first] = matches;
  const repositoryOf = (record: Row) => record.commonDir ?? record.repoRoot;
  const isNamesake = (record: Row) =>
    !isLive(record) && record.name === first.name && repositoryOf(record) === repositoryOf(first);
  if (matches.length === 1 || !matches.every(isNamesake)) return theOnly(reference, matches);
  const newest = matches.reduce((a, b) => ((b.removedAt ?? 0) >= (a.removedAt ?? 0) ? b : a));
  const older = someOf(matches.filter((record) => record !== newest).map(({ id }) => id.slice(0, 8)));
  tell(
    `"${first.name}" was removed ${matches.length} times. Taking the newest, ${newest.id.slice(0, 8)}; an older one needs its id: ${older}.`,
  );
  return newest;
}

export function expectState(record: WorktreeRecord, wanted: Wanted): void {
  if (wanted === 'live' && !isLive(record)) {
    throw new CoppiceError(
      'refused',
      `"${record.name}" has been removed.`,
      `"coppice restore ${record.id}" brings it back.`,
    );
  }
  if (wanted === 'removed' && isLive(record)) {
    throw new CoppiceError('refused', `"${record.name}" has not been removed: it is at ${record.path}.`);
  }
}

function describeCandidate({ id, name, repoRoot, removedAt }: WorktreeRecord): string {
  return `  ${id}  ${name}  ${repoRoot}${removedAt ? `  removed ${new Date(removedAt).toISOString()}` : ''}`;
}
