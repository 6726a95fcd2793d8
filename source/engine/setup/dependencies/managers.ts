import { basename, dirname, join } from 'node:path';
import { exists, listFolder, readText } from '../../../system/files.ts';

// A package manager writes down what it installed, and does so last. That tells more than any time stamp.

/** `flaw` ends a sentence that begins with the folder. `alsoIn` are a workspace's further folders. */
export type Verdict = { flaw?: string; alsoIn: string[] };

type Locked = { version?: string; integrity?: string; resolved?: string; link?: boolean; optional?: boolean };

const UNFINISHED = 'is not fully installed';

/** Nothing, where no manager's own record can tell. */
export function askManager(root: string, folder: string, keyFiles: readonly string[]): Verdict | undefined {
  if (basename(folder) !== 'node_modules') return undefined;
  const project = join(root, dirname(folder));
  // npm moves what it replaces to such names until it has finished.
  if (listFolder(join(root, folder)).some((name) => /^\.(staging|.+-[A-Za-z\d]{8})$/.test(name)))
    return { flaw: UNFINISHED, alsoIn: [] };
  const lockfiles = keyFiles.filter((file) => dirname(file) === dirname(folder) && exists(join(root, file)));
  const verdicts = lockfiles.flatMap((file) => MANAGERS.get(basename(file))?.(project, basename(file)) ?? []);
  const verdict = verdicts.find(({ flaw }) => !flaw) ?? verdicts[0];
  return verdict && { ...verdict, alsoIn: verdict.alsoIn.map((path) => join(dirname(folder), path)) };
}

const MANAGERS = new Map([
  ['package-lock.json', askNpm],
  ['npm-shrinkwrap.json', askNpm],
  ['pnpm-lock.yaml', askPnpm],
  ['yarn.lock', askYarn],
]);

function askNpm(project: string, lockfile: string): Verdict | undefined {
  const wanted = packagesIn(join(project, lockfile));
  const paths = Object.keys(wanted ?? {}).filter(isInstalledPath);
  if (!wanted || paths.length === 0) return undefined;
  const alsoIn = [...new Set(paths.map((path) => `${path.split('node_modules/')[0]}node_modules`))];
  const installed = packagesIn(join(project, 'node_modules/.package-lock.json'));
  if (!installed)
    return paths.every((path) => wanted[path]?.optional) ? undefined : { flaw: UNFINISHED, alsoIn };
  const differing = [...paths, ...Object.keys(installed).filter(isInstalledPath)].find((path) => {
    const [one, other] = [wanted[path], installed[path]];
    return one && other ? !isSame(one, other) : !one?.optional;
  });
  if (differing) return { flaw: `does not match ${lockfile} (at ${differing})`, alsoIn };
  const isGone = (path: string) =>
    installed[path] && !exists(join(project, path, wanted[path]?.link ? '' : 'package.json'));
  return { flaw: paths.some(isGone) ? UNFINISHED : undefined, alsoIn };
}

const isInstalledPath = (path: string) =>
  /(^|\/)node_modules\//.test(path) && !path.split('/').includes('..');

function isSame(one: Locked, other: Locked): boolean {
  if (one.integrity && other.integrity) return one.integrity === other.integrity;
  return (
    one.version === other.version && (!one.resolved || !other.resolved || one.resolved === other.resolved)
  );
}

function packagesIn(file: string): Record<string, Locked | undefined> | undefined {
  try {
    return JSON.parse(readText(file) ?? '').packages;
  } catch {
    return undefined;
  }
}

function askPnpm(project: string, lockfile: string): Verdict | undefined {
  // A first document, if there are two, locks pnpm itself.
  const read = (file: string) =>
    readText(join(project, file))?.replaceAll('\r', '').split(/^---$/m).at(-1)?.trim();
  const wanted = read(lockfile) ?? '';
  if (!/^\s+(version|specifier):/m.test(wanted)) return undefined;
  const importers = /^importers:\n((?: .*\n|\n)*)/m.exec(`${wanted}\n`)?.[1] ?? '';
  const alsoIn = [...importers.matchAll(/^ {2}['"]?([^\s'"].*?)['"]?:/gm)]
    .map(([, path = '']) => join(path, 'node_modules'))
    .filter((path) => !path.startsWith('..'));
  const installed = read('node_modules/.pnpm/lock.yaml');
  if (!exists(join(project, 'node_modules/.modules.yaml'))) return { flaw: UNFINISHED, alsoIn };
  if (installed === undefined) return undefined;
  return { flaw: installed === wanted ? undefined : `does not match ${lockfile}`, alsoIn };
}

/** Yarn's records show only that an install finished. */
function askYarn(project: string, lockfile: string): Verdict | undefined {
  const hasPackages = /^\s+version:? /m.test(readText(join(project, lockfile)) ?? '');
  const isFinished = ['.yarn-integrity', '.yarn-state.yml'].some((name) =>
    exists(join(project, 'node_modules', name)),
  );
  return hasPackages && !isFinished ? { flaw: UNFINISHED, alsoIn: [] } : undefined;
}
