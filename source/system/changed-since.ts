import fs from 'node:fs';
import { join } from 'node:path';
import { lstat } from './files.ts';
import { capture, SYSTEM_TOOLS } from './process.ts';
import { onDisk, type RawPath, splitAtNul } from './raw-path.ts';

const MAX_SKIPPED = 50;
/** On Linux this only covers rounding. Elsewhere `find` may compare whole seconds. */
export const SLACK_MS = process.platform === 'linux' ? 0.01 : 1000;

type Options = { skipping: readonly RawPath[]; scratch: string; withFolders?: boolean };

/**
 * The files under `root` that may have changed since `time`; a few older or skipped ones may be among them.
 * `find` looks at files several times faster than Node can.
 */
export async function changedSince(root: string, time: number, { skipping, scratch, withFolders }: Options) {
  const reference = dateReference(scratch, time);
  // By inode, since a name would be read as a pattern.
  const pruned = skipping.slice(0, MAX_SKIPPED).flatMap((path) => {
    const stats = lstat(onDisk(root, path));
    return stats?.isDirectory() && Number.isSafeInteger(stats.ino)
      ? ['-type', 'd', '-inum', String(stats.ino), '-prune', '-o']
      : [];
  });
  const kinds = withFolders ? [] : ['!', '-type', 'd'];
  const args = ['.', ...pruned, ...kinds, '-cnewer', reference, '-print0'];
  // It complains of what vanishes under it or cannot be read, and lists the rest.
  const { code, stdout, stderr } = await capture({ program: 'find', args, cwd: root, env: SYSTEM_TOOLS });
  if (code > 1) throw new Error(`find failed in ${root}: ${stderr}`);
  return { paths: splitAtNul(stdout).map((path) => path.slice('./'.length)), isComplete: code === 0 };
}

/** A file for `find -cnewer`, which matches all that changed at `time` or later. */
export function dateReference(scratch: string, time: number): string {
  const reference = join(scratch, 'since');
  fs.writeFileSync(reference, '');
  fs.utimesSync(reference, 0, (time - SLACK_MS) / 1000);
  return reference;
}
