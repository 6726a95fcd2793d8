import { basename, dirname, join } from 'node:path';
import ignore from 'ignore';
import * as z from 'zod/mini';
import { packagesToBuild } from './javascript-builds.ts';
import { inFolder, type Recipe } from './recipe.ts';
import type { Project } from './survey.ts';

const patterns = z.array(z.string());
const optional = <Schema extends z.ZodMiniType>(schema: Schema) => z.catch(z.optional(schema), undefined);
const named = optional(z.record(z.string(), z.string()));
const manifest = z.object({
  name: optional(z.string()),
  main: optional(z.string()),
  exports: z.optional(z.unknown()),
  scripts: named,
  dependencies: named,
  devDependencies: named,
  workspaces: optional(z.union([patterns, z.object({ packages: patterns })])),
});

type Package = z.infer<typeof manifest> & { folder: string };

/** These take their port as an option. Most other servers read $PORT. */
const TAKES_PORT = /^(vite|next|nuxt|nuxi|astro|ng serve|webpack serve|webpack-dev-server|parcel)\b[^&|;]*$/;
const KEYS = ['patches', '.nvmrc', '.node-version'];

export function javascript(project: Project): Recipe {
  const { manager, lockfile, files } = project;
  const root = readPackage(project, '.');
  const members = membersOf(project, root);
  const run = ({ folder }: Package, script: string) => inFolder(folder, `${manager} run ${script}`);
  const has = (script: string) => (one: Package) =>
    !!one.scripts?.[script] && !/no test specified/.test(one.scripts[script]);
  const test = (has('test')(root) ? [root] : members.filter(has('test'))).map((one) => run(one, 'test'));
  const isPlugAndPlay =
    isModernYarn(project) && !/^nodeLinker: *['"]?(node-modules|pnpm)/m.test(project.read('.yarnrc.yml'));
  return {
    install: [installCommand(project)],
    // What an install generates outside node_modules has not come with it.
    whenReused: [...members, root].flatMap((one) =>
      ['postinstall', 'prepare'].filter((script) => has(script)(one)).map((script) => run(one, script)),
    ),
    build: packagesToBuild(project, root, members).map((one) => run(one, 'build')),
    test:
      test.length === 0 && manager === 'bun' && files.some((file) => /\.(test|spec)\.[jt]sx?$/.test(file))
        ? ['bun test']
        : test,
    folders: isPlugAndPlay ? [] : [root, ...members].map(({ folder }) => join(folder, 'node_modules')),
    keyFiles: [
      lockfile ?? 'package.json',
      ...KEYS.filter((key) => files.some((file) => file === key || file.startsWith(`${key}/`))),
    ],
    commands: serverOf(project, root),
  };
}

const isModernYarn = ({ manager, read }: Project) =>
  manager === 'yarn' && (read('.yarnrc.yml') !== '' || read('yarn.lock').includes('\n__metadata:'));

function installCommand(project: Project): string {
  const { manager, lockfile } = project;
  if (manager === 'npm') return lockfile ? 'npm ci' : 'npm install --no-package-lock';
  if (!lockfile) return `${manager} install`;
  return `${manager} install ${isModernYarn(project) ? '--immutable' : '--frozen-lockfile'}`;
}

function serverOf({ manager }: Project, { scripts = {} }: Package): Record<string, string> {
  const name = ['dev', 'start', 'serve'].find((script) => scripts[script]);
  if (!name) return {};
  const command = `${manager} run ${name}`;
  const takesPort = TAKES_PORT.test(scripts[name] ?? '');
  return {
    dev: takesPort
      ? `${command}${manager === 'npm' ? ' --' : ''} --port $COPPICE_PORT`
      : `PORT=$COPPICE_PORT ${command}`,
  };
}

function readPackage({ read }: Project, folder: string): Package {
  try {
    return { ...manifest.parse(JSON.parse(read(join(folder, 'package.json')))), folder };
  } catch {
    // The package manager will say what is wrong with it.
    return { folder };
  }
}

function membersOf(project: Project, { workspaces = [] }: Package): Package[] {
  const yaml = /^packages:(.*(?:\r?\n(?:[ \t#-].*)?)*)/m.exec(project.read('pnpm-workspace.yaml'))?.[1] ?? '';
  const ofPnpm = yaml
    .replace(/#.*/g, '')
    .split(/\n\s*- +|[,[\]]/)
    .map((item) => item.trim().replace(/^['"]|['"]$/g, ''));
  const globs = [...(Array.isArray(workspaces) ? workspaces : workspaces.packages), ...ofPnpm].filter(
    Boolean,
  );
  const matcher = ignore({ ignorecase: false }).add(
    globs.map((glob) => `${glob.startsWith('!') ? '!' : ''}/${join(glob.replace(/^!/, ''), 'package.json')}`),
  );
  return project.files
    .filter(
      (file) =>
        basename(file) === 'package.json' &&
        file !== 'package.json' &&
        !/\p{Cc}/u.test(file) &&
        matcher.ignores(file),
    )
    .map((file) => readPackage(project, dirname(file)));
}
