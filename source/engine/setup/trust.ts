import type { TrustQuestion } from '../../model/trust.ts';
import { beginTrust, keepsTrust, readTrust, type TrustRecord, writeTrust } from '../../store/trust.ts';
import { withLock } from '../../system/locks.ts';
import type { Context } from '../core/context.ts';
import { lockFile } from '../core/locks.ts';
import { allSources, type Source } from './runnables.ts';

type Version = Pick<Source, 'name' | 'digest'>;

export async function questionFor(context: Context, sourceRoot: string): Promise<TrustQuestion> {
  await trustWhatWasInUse(context);
  const { trusted } = readTrust(context.layout, sourceRoot);
  const items = (await allSources(sourceRoot)).map((source) => {
    const known = trusted[source.name];
    const state = known === source.digest ? 'trusted' : known ? 'changed' : 'new';
    return { ...source, state } as const;
  });
  return { repoRoot: sourceRoot, items };
}

/** The answer is about the versions that were shown, whatever the files hold by now. */
export async function answerTrust(context: Context, sourceRoot: string, shown: Version[], agrees: boolean) {
  if (!agrees) for (const { digest } of shown) context.trustPrompt?.declined.add(digest);
  const side = agrees ? 'trusted' : 'declined';
  await changeTrust(context, sourceRoot, (record) => ({ [side]: { ...record[side], ...digestsOf(shown) } }));
}

export async function changeTrust(
  context: Context,
  sourceRoot: string,
  change: (record: TrustRecord) => Partial<TrustRecord>,
): Promise<void> {
  const { layout } = context;
  await trustWhatWasInUse(context);
  await withLock(lockFile(layout, 'trust', sourceRoot), () => {
    const record = readTrust(layout, sourceRoot);
    writeTrust(layout, { ...record, ...change(record) });
  });
}

/** A state folder from a release that never asked has repositories whose scripts have been running all along. */
export async function trustWhatWasInUse({ layout, registry }: Context): Promise<void> {
  if (keepsTrust(layout)) return;
  const roots = new Set(registry.read().worktrees.map(({ sourceRoot }) => sourceRoot));
  const asItStands = async (sourceRoot: string) => {
    const sources = await allSources(sourceRoot).catch(() => []);
    return { sourceRoot, trusted: digestsOf(sources), declined: {} };
  };
  beginTrust(layout, await Promise.all([...roots].map(asItStands)));
}

export const digestsOf = (versions: Version[]) =>
  Object.fromEntries(versions.map(({ name, digest }) => [name, digest]));
