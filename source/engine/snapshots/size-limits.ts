import type { Stats } from 'node:fs';
import type { GitConfig } from '../../git/config.ts';
import { attributeValues, filterDrivers } from '../../git/conversion.ts';
import type { Git } from '../../git/git.ts';
import type { Config } from '../../store/config.ts';
import type { RawPath } from '../../system/raw-path.ts';

const MIB = 1024 * 1024;

/** Those of the new and changed files that may enter git. The rest go to the private store alone. */
export async function allowedInGit(
  git: Git,
  changed: ReadonlyMap<RawPath, Stats>,
  rules: { limits: Config['snapshot']; config: GitConfig; secret: ReadonlySet<RawPath> },
): Promise<RawPath[]> {
  const paths = [...changed.keys()];
  const [filters, encodings] = await Promise.all([
    attributeValues(git, 'filter', paths),
    attributeValues(git, 'working-tree-encoding', paths),
  ]);
  const drivers = filterDrivers(rules.config);
  const isAllowed = (path: RawPath) => {
    const filter = filters.get(path);
    // A filter that is not set up here may be one that encrypts, and git dies on a wrongly encoded file.
    return !rules.secret.has(path) && !encodings.has(path) && (filter === undefined || drivers.has(filter));
  };
  return withinLimits(
    [...changed].filter(([path]) => isAllowed(path)),
    rules.limits,
  );
}

/** As many of the files as fit, the smallest first. */
export function withinLimits(files: [RawPath, Stats][], limits: Config['snapshot']): RawPath[] {
  let room = limits.max_total_mib * MIB;
  return files
    .sort(([, a], [, b]) => a.size - b.size)
    .filter(([, { size }]) => {
      room -= size;
      return room >= 0 && size <= limits.max_file_mib * MIB;
    })
    .map(([path]) => path)
    .sort();
}
