import { createHash } from 'node:crypto';
import { join, resolve } from 'node:path';
import { expandHome, readText } from '../system/files.ts';
import type { Environment } from '../system/process.ts';
import { fromRaw, joinWithNul, nameOf, type RawPath, splitAtNul } from '../system/raw-path.ts';
import type { GitConfig } from './config.ts';
import type { Git } from './git.ts';

// Between a blob and its file stand filters, line-ending conversion and re-encoding.

export const isAttributes = (path: RawPath) =>
  path.endsWith('.gitattributes') && nameOf(path) === '.gitattributes';

export function lineEndingSettings(config: GitConfig): Record<string, string> {
  return {
    'core.autocrlf': config.get('core.autocrlf') ?? 'false',
    'core.eol': config.get('core.eol') ?? 'native',
  };
}

type User = { env: Environment; home: string };
type Checkout = { config: GitConfig; commonDir: string; root: string };

/** The attributes that no commit holds. */
export function outsideAttributes({ env, home }: User, { config, commonDir, root }: Checkout) {
  const configured = config.get('core.attributesfile');
  const usersFile = configured && expandHome(configured, home);
  const files = [
    join(commonDir, 'info/attributes'),
    resolve(root, usersFile ?? join(env.XDG_CONFIG_HOME || join(home, '.config'), 'git/attributes')),
    '/etc/gitattributes',
  ];
  return [...files.map((path) => readText(path)), env.GIT_ATTR_SOURCE];
}

/** Changes when a checkout of the same commit might give other bytes. */
export function conversionDigest(user: User, checkout: Checkout): string {
  const settings = checkout.config.entries.filter(([key]) =>
    /^(filter\.|attr\.|core\.(autocrlf|eol|symlinks)$)/.test(key),
  );
  return createHash('sha256')
    .update(JSON.stringify([settings, outsideAttributes(user, checkout)]))
    .digest('hex')
    .slice(0, 16);
}

/** Whether a filter other than LFS is set up. It may be any program, even one in the checkout. */
export function hasOwnFilters(config: GitConfig): boolean {
  return config.entries.some(([key]) => /^filter\.(?!lfs\.).+\.(clean|smudge|process)$/.test(key));
}

/** With workers, git runs filters before it writes the plain files, which a filter may need. */
export function inParallelIfSafe(git: Git, config: GitConfig): Git {
  return hasOwnFilters(config) ? git : git.withConfig({ 'checkout.workers': '8' });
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

/** All the attributes that are set for each of `paths`. */
export async function attributesOf(git: Git, paths: readonly RawPath[]) {
  const found = new Map<RawPath, Record<string, string | undefined>>();
  if (paths.length === 0) return found;
  const fields = splitAtNul(
    await git.bytes(['check-attr', '-z', '--stdin', '--all'], { input: joinWithNul(paths) }),
  );
  for (let index = 0; index < fields.length; index += 3) {
    const [path = '', name = '', value] = fields.slice(index, index + 3);
    if (value !== 'unset') found.set(path, { ...found.get(path), [name]: value });
  }
  return found;
}

/** The SHA-256 of what checking out blob `id` at `path` would write. */
export async function checkedOutDigest(git: Git, id: string, path: RawPath): Promise<string> {
  const hash = createHash('sha256');
  const onStdout = (chunk: Buffer) => void hash.update(chunk);
  await git.bytes(['cat-file', '--filters', `--path=${fromRaw(path)}`, id], { onStdout });
  return hash.digest('hex');
}
