import type { Repository } from '../../git/repository.ts';
import { readWarmth, writeWarmth } from '../../store/spares.ts';
import { readTrust } from '../../store/trust.ts';
import { tryLock } from '../../system/locks.ts';
import { startInBackground } from '../../system/process.ts';
import type { Context } from '../core/context.ts';
import { whyNoSpare } from './settings.ts';
import { spareLock } from './warm.ts';

/** Starts the next spare, if the repository is kept warm, as one that lists dependencies is. Returns whether it is. */
export function refillInBackground(
  { layout, host, trusted }: Context,
  repository: Repository,
  { commit, listsFolders }: { commit: string; listsFolders: boolean },
): boolean {
  const { fingerprint, root: repoRoot, sourceRoot } = repository;
  const wish = () => {
    const mayBegin = listsFolders && trusted && !whyNoSpare(repository);
    const begins = () => mayBegin && !readTrust(layout, sourceRoot).wantsNoSpare;
    return readWarmth(layout, fingerprint) ?? (begins() ? { repoRoot, isUnasked: true } : undefined);
  };
  if (!wish()) return false;
  // Whoever holds the lock is filling it already, or turning it off.
  const release = tryLock(spareLock(layout, fingerprint));
  if (!release) return true;
  try {
    const warmth = wish();
    if (!warmth) return false;
    writeWarmth(layout, fingerprint, { ...warmth, commit, lastUsedAt: host.now() });
    const args = ['-n', '10', ...host.self, 'warm', '--refill', '--', repoRoot];
    startInBackground({ program: 'nice', args, env: { ...host.env, COPPICE_STATE_DIR: layout.root } });
  } catch {
    // The worktree is made; the next create is only slower.
  } finally {
    release();
  }
  return true;
}
