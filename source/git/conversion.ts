import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { readText } from '../system/files.ts';
import { fromRaw, joinWithNul, type RawPath, splitAtNul } from '../system/raw-path.ts';
import type { GitConfig } from './config.ts';
import type { Git } from './git.ts';

// Between a blob and its file stand filters, line-ending conversion and re-encoding.

export function lineEndingSettings(config: GitConfig): Record<string, string> {
  return {
    'core.autocrlf': config.get('core.autocrlf') ?? 'false',
    'core.eol': config.get('core.eol') ?? 'native',
  };
}

/** Changes when a checkout of the same commit might give other bytes. */
export function conversionDigest(config: GitConfig, commonDir: string): string {
  const settings = config.entries.filter(([key]) =>
    /^(filter\.|core\.(autocrlf|eol|symlinks|attributesfile)$)/.test(key),
  );
  const attributes = readText(join(commonDir, 'info', 'attributes'));
  return createHash('sha256')
    .update(JSON.stringify([settings, attributes]))
    .digest('hex')
    .slice(0, 16);
}

export function filterDrivers(config: GitConfig): Set<string> {
  return new Set(config.entries.flatMap(([key]) => /^filter\.(.+)\.(clean|process)$/.exec(key)?.[1] ?? []));
}

/** By default git stores a file unfiltered when its filter fails: in plain text, if the filter encrypts. */
export function requiringFilters(git: Git, config: GitConfig): Git {
  const drivers = [...filterDrivers(config)];
  return git.withConfig(Object.fromEntries(drivers.map((driver) => [`filter.${driver}.required`, 'true'])));
}

/** The value of `attribute` for those of `paths` that have one. */
export async function attributeValues(
  git: Git,
  attribute: string,
  paths: readonly RawPath[],
): Promise<Map<RawPath, string>> {
  const values = new Map<RawPath, string>();
  if (paths.length === 0) return values;
  const fields = splitAtNul(
    await git.bytes(['check-attr', '-z', '--stdin', attribute], { input: joinWithNul(paths) }),
  );
  for (let index = 0; index < fields.length; index += 3) {
    const value = fields[index + 2] ?? 'unset';
    if (value !== 'unspecified' && value !== 'unset') values.set(fields[index] ?? '', fromRaw(value));
  }
  return values;
}

/** The SHA-256 of what checking out blob `id` at `path` would write. */
export async function checkedOutDigest(git: Git, id: string, path: RawPath): Promise<string> {
  const hash = createHash('sha256');
  const onStdout = (chunk: Buffer) => void hash.update(chunk);
  await git.bytes(['cat-file', '--filters', `--path=${fromRaw(path)}`, id], { onStdout });
  return hash.digest('hex');
}
