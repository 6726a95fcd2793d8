import type { Stats } from 'node:fs';
import type { GitConfig } from '../../git/config.ts';
import { attributesOf, filterDrivers } from '../../git/conversion.ts';
import type { Git } from '../../git/git.ts';
import type { Config } from '../../store/config.ts';
import type { RawPath } from '../../system/raw-path.ts';
import { withinLimits } from '../snapshots/size-limits.ts';
import type { LeftOut } from './state.ts';

type Rules = { config: GitConfig; limits: Config['snapshot']; secret: ReadonlySet<RawPath> };

/**
 * Sorts out the files that may not enter git. Only the `unread` need their attributes looked up.
 * Those in `converted` would come out of a checkout with other bytes than their blob's.
 */
export async function acceptFiles(
  git: Git,
  files: ReadonlyMap<RawPath, Stats>,
  unread: readonly RawPath[],
  { config, limits, secret }: Rules,
) {
  const attributes = await attributesOf(git, unread);
  const hasLfs = filterDrivers(config).has('lfs');
  const wantsCrlf = config.isTrue('core.autocrlf') || config.get('core.eol') === 'crlf';
  const [filtered, converted] = [new Set<RawPath>(), new Set<RawPath>()];
  for (const path of unread) {
    const { filter, eol, ident, 'working-tree-encoding': encoding } = attributes.get(path) ?? {};
    // Any filter but LFS may be one that encrypts, and git dies on a wrongly encoded file.
    if (encoding || (filter && !(filter === 'lfs' && hasLfs))) filtered.add(path);
    if (wantsCrlf || eol === 'crlf' || ident || filter) converted.add(path);
  }
  const allowed = [...files].filter(([path]) => !secret.has(path) && !filtered.has(path));
  const accepted = new Set(withinLimits(allowed, limits));
  const refused = [...files.keys()]
    .filter((path) => !accepted.has(path))
    .map((path): LeftOut => {
      return {
        path,
        reason: secret.has(path) ? 'provisioned' : filtered.has(path) ? 'filtered' : 'too-large',
      };
    });
  return { accepted, refused, converted };
}
