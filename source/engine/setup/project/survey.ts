import { basename, dirname, join } from 'node:path';
import type { Git } from '../../../git/git.ts';
import { lstat, readText } from '../../../system/files.ts';
import { fromRaw, splitAtNul } from '../../../system/raw-path.ts';
import { LOCKFILES, MANAGER_OF, type Manager } from './lockfiles.ts';

/** One folder that a package manager looks after. `files` are those below it that git tracks or would add. */
export type Project = {
  manager: Manager;
  folder: string;
  lockfile: string | undefined;
  files: string[];
  /** The text of a file in it, or none. */
  read(path: string): string;
};

const MAX_DEPTH = 2;
const MAX_READ_BYTES = 32 * 1024 * 1024;
/** Projects here are samples or other people's, and no part of getting the repository to run. */
const ASIDE =
  /(^|\/)(\.[^/]+|_*(test|spec|fixture|example|sample|demo|template|bench(mark)?|doc)s?_*|testdata|vendor|third[-_]party|node_modules)\//i;

const MANIFEST_OF: Record<Manager, string> = {
  npm: 'package.json',
  pnpm: 'package.json',
  yarn: 'package.json',
  bun: 'package.json',
  uv: 'pyproject.toml',
  poetry: 'pyproject.toml',
  cargo: 'Cargo.toml',
  go: 'go.mod',
  bundler: 'Gemfile',
};

const USUAL_FOR: Record<string, Manager> = {
  'package.json': 'npm',
  'Cargo.toml': 'cargo',
  'go.mod': 'go',
  Gemfile: 'bundler',
};

export async function findProjects(git: Git, root: string): Promise<Project[]> {
  const listing = await git.bytes(['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  const all = [...new Set(splitAtNul(listing).map(fromRaw))];
  const near = all.filter((path) => path.split('/').length <= MAX_DEPTH + 1 && !ASIDE.test(path));
  const present = new Set(
    near.filter((path) => !/\p{Cc}/u.test(path) && isMarker(path) && lstat(join(root, path))),
  );
  const folders = [...new Set([...present].map(dirname))].sort(
    (a, b) => Number(b === '.') - Number(a === '.'),
  );
  const projects: Project[] = [];
  for (const folder of folders) {
    const read = (path: string) => readIfPlain(join(root, folder, path));
    const has = (name: string) => present.has(join(folder, name));
    const files =
      folder === '.'
        ? all
        : all.flatMap((path) => (path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : []));
    for (const manifest of new Set(Object.values(MANIFEST_OF))) {
      const locks = Object.entries(MANAGER_OF).filter(
        ([name, tool]) => MANIFEST_OF[tool] === manifest && has(name),
      );
      const declared = declaredIn(manifest, read(manifest));
      const [lockfile, locking] = locks.find(([, tool]) => tool === declared) ?? locks[0] ?? [];
      const manager = locking ?? (has(manifest) ? (declared ?? USUAL_FOR[manifest]) : undefined);
      // Without a lockfile of its own, it is a member of the workspace above. Go's modules stand alone.
      const isMember =
        !lockfile &&
        manager !== 'go' &&
        projects.some((above) => MANIFEST_OF[above.manager] === manifest && isBelow(folder, above.folder));
      if (manager && !isMember) projects.push({ manager, folder, lockfile, files, read });
    }
  }
  return projects;
}

const isMarker = (path: string) => [...LOCKFILES, ...Object.values(MANIFEST_OF)].includes(basename(path));
const isBelow = (folder: string, above: string) => above === '.' || folder.startsWith(`${above}/`);

function declaredIn(manifest: string, text: string): Manager | undefined {
  const pattern =
    manifest === 'package.json'
      ? /"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)@/
      : /^\[tool\.(uv|poetry)[.\]]/m;
  return pattern.exec(text)?.[1] as Manager | undefined;
}

function readIfPlain(path: string): string {
  const stats = lstat(path);
  return (stats?.isFile() && stats.size <= MAX_READ_BYTES && readText(path)) || '';
}
