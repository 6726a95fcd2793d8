import { basename, dirname, isAbsolute, join } from 'node:path';
import { exists, listFolder, readText } from '../../../system/files.ts';
import { firstAmiss, readJson } from './installed-graph.ts';

// A package manager writes down what it installed, and does so last. That tells more than any time stamp.

/** `flaw` ends a sentence that begins with the folder. `alsoIn` are a workspace's further folders. */
export type Verdict = {
  flaw?: string;
  alsoIn: string[];
  /** Finding no flaw does not prove that the folder is up to date. */
  isPartial?: boolean;
};

type Locked = { version?: string; integrity?: string; resolved?: string; link?: boolean; optional?: boolean };
type YarnRecord = { flags?: string[]; modulesFolders?: string[]; lockfileEntries?: Record<string, string> };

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
  ['bun.lock', askBun],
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

const isInstalledPath = (path: string) => /(^|\/)node_modules\//.test(path) && isInside(path);

function isSame(one: Locked, other: Locked): boolean {
  if (one.integrity && other.integrity) return one.integrity === other.integrity;
  return (
    one.version === other.version && (!one.resolved || !other.resolved || one.resolved === other.resolved)
  );
}

const packagesIn = (file: string) =>
  readJson<{ packages?: Record<string, Locked | undefined> }>(file)?.packages;

function askPnpm(project: string, lockfile: string): Verdict | undefined {
  // A first document, if there are two, locks pnpm itself.
  const read = (file: string) =>
    readText(join(project, file))?.replaceAll('\r', '').split(/^---$/m).at(-1)?.trim();
  const wanted = read(lockfile) ?? '';
  if (!/^\s+(version|specifier):/m.test(wanted)) return undefined;
  const importers = /^importers:\n((?: .*\n|\n)*)/m.exec(`${wanted}\n`)?.[1] ?? '';
  const members = membersIn(importers, /^ {2}['"]?([^\s'"].*?)['"]?:/gm);
  const alsoIn = foldersOf(members);
  const installed = read('node_modules/.pnpm/lock.yaml');
  if (!exists(join(project, 'node_modules/.modules.yaml'))) return { flaw: UNFINISHED, alsoIn };
  if (installed === undefined) return undefined;
  if (installed !== wanted) return { flaw: `does not match ${lockfile}`, alsoIn };
  return { flaw: firstAmiss(project, members) && UNFINISHED, alsoIn };
}

function askYarn(project: string, lockfile: string): Verdict | undefined {
  const text = readText(join(project, lockfile)) ?? '';
  if (!/^\s+version:? /m.test(text)) return undefined;
  if (/^__metadata:/m.test(text)) {
    // Only the node-modules linker writes this.
    if (!exists(join(project, 'node_modules/.yarn-state.yml'))) return { flaw: UNFINISHED, alsoIn: [] };
    const members = membersIn(text, /^ {2}resolution: ".+@workspace:(.+)"/gm);
    return askGraph(project, lockfile, members, text.matchAll(/^ {2}resolution: "(.+)@npm:([^":]+)/gm));
  }
  const record = readJson<YarnRecord>(join(project, 'node_modules/.yarn-integrity'));
  if (!record || record.flags?.includes('production')) return { flaw: UNFINISHED, alsoIn: [] };
  const wanted = new Set([...text.matchAll(/^ {2}resolved "?([^"\s]+)/gm)].map(([, url]) => url));
  const installed = new Set(Object.values(record.lockfileEntries ?? {}).filter(Boolean));
  const members = (record.modulesFolders ?? []).map(dirname).filter(isInside);
  const alsoIn = foldersOf(members);
  if (wanted.size !== installed.size || [...installed].some((url) => !wanted.has(url)))
    return { flaw: `does not match ${lockfile}`, alsoIn };
  return { flaw: firstAmiss(project, members) && UNFINISHED, alsoIn };
}

function askBun(project: string, lockfile: string): Verdict | undefined {
  const text = readText(join(project, lockfile)) ?? '';
  const locked = [...text.matchAll(/^ {4}"[^"]+": \["([^"]+)@(\d[^"]*)"/gm)];
  if (locked.length === 0) return undefined;
  return askGraph(project, lockfile, membersIn(text, /\["[^"]+@workspace:([^"]+)"/g), locked);
}

/** For a manager whose record does not say what is installed. Each match has a name and a version. */
function askGraph(project: string, lockfile: string, members: string[], locked: Iterable<string[]>): Verdict {
  const pairs = [...locked];
  const names = new Set(pairs.map(([, name]) => name));
  const versions = new Set(pairs.map(([, name, version]) => `${name}@${version}`));
  // What comes from git or a file has no version there.
  const isLocked = (name: string, version: string) => !names.has(name) || versions.has(`${name}@${version}`);
  const amiss = firstAmiss(project, members, isLocked);
  return {
    flaw: amiss && `does not match ${lockfile} (at ${amiss})`,
    alsoIn: foldersOf(members),
    isPartial: true,
  };
}

const isInside = (path: string) => !isAbsolute(path) && !path.split('/').includes('..');
const foldersOf = (members: string[]) => members.map((member) => join(member, 'node_modules'));
const membersIn = (text: string, pattern: RegExp) =>
  [...new Set(['.', ...[...text.matchAll(pattern)].map(([, path = '']) => path)])].filter(isInside);
