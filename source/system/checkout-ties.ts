import { delimiter, isAbsolute, join, resolve } from 'node:path';
import { isWithin, listFolder, readText, realPath } from './files.ts';
import type { Environment } from './process.ts';

/** Lists of folders in which programs, libraries or modules are looked for. */
const SEARCH_PATH =
  /^([A-Z0-9]*PATH|(NODE|GEM|BUNDLE|PKG_CONFIG|CMAKE_\w+|\w*LIBRARY|\w+_INCLUDE|DYLD_\w+|JULIA_\w+|JUPYTER)_PATH|PERL5?LIB|RUBYLIB|R_LIBS\w*|ERL_LIBS|XDG_DATA_DIRS)$/;

/** Each group's first variable names a tool's environment or project. The others mean nothing without it. */
const ACTIVATIONS = [
  ['VIRTUAL_ENV', 'VIRTUAL_ENV_PROMPT', 'POETRY_ACTIVE', 'PIPENV_ACTIVE'],
  ['CONDA_PREFIX', 'CONDA_DEFAULT_ENV', 'CONDA_PROMPT_MODIFIER', 'CONDA_SHLVL'],
  ['PIXI_PROJECT_ROOT', 'PIXI_PROJECT_MANIFEST', 'PIXI_IN_SHELL', 'PIXI_ENVIRONMENT_NAME'],
  ['DIRENV_FILE', 'DIRENV_DIR', 'DIRENV_DIFF', 'DIRENV_WATCHES'],
  ...[
    'PYTHONHOME PYTHONUSERBASE PIPENV_PIPFILE UV_PROJECT UV_PROJECT_ENVIRONMENT UV_PYTHON',
    'BUNDLE_GEMFILE GEM_HOME GOBIN GOWORK CARGO_TARGET_DIR CARGO_MANIFEST_DIR JULIA_PROJECT',
    'npm_config_local_prefix npm_package_json INIT_CWD PROJECT_CWD DEVENV_ROOT OLDPWD',
  ].flatMap((names) => names.split(' ').map((name) => [name])),
];

export type Checkouts = {
  /** The folders that hold other checkouts. */
  others: readonly string[];
  /** Folders that tie to nothing, even if they lie in one of `others`. The innermost folder decides. */
  own: readonly string[];
};

/** The changes to `env` after which no tool finds another checkout's code. Undefined unsets a variable. */
export function cutTies(env: Environment, { others, own }: Checkouts): Environment {
  const depthIn = (folders: readonly string[], path: string) =>
    Math.max(0, ...folders.filter((folder) => isWithin(folder, path)).map(({ length }) => length));
  const isInOther = (path: string) =>
    isAbsolute(path) && spellingsOf(path).some((one) => depthIn(others, one) > depthIn(own, one));
  const { VIRTUAL_ENV: venv = '' } = env;
  const isVenvTied = isAbsolute(venv) && editableProjects(venv).some(isInOther);
  const isTied = (path: string) =>
    isInOther(path) || (isVenvTied && isWithin(resolve(venv), resolve('/', path)));

  const changes: Record<string, string | undefined> = {};
  for (const group of ACTIVATIONS) {
    if (isTied(env[group[0] ?? ''] ?? '')) for (const name of group) changes[name] = undefined;
  }
  for (const [name, value] of Object.entries(env)) {
    if (!value || !SEARCH_PATH.test(name)) continue;
    const kept = value
      .split(delimiter)
      .filter((path) => !isTied(path))
      .join(delimiter);
    if (kept !== value) changes[name] = kept || undefined;
  }
  return changes;
}

export function withChanges(env: Environment, changes: Environment): Record<string, string> {
  const entries = Object.entries({ ...env, ...changes });
  return Object.fromEntries(entries.filter((entry): entry is [string, string] => entry[1] !== undefined));
}

function spellingsOf(path: string): string[] {
  try {
    return [resolve(path), realPath(path)];
  } catch {
    return [resolve(path)];
  }
}

/** Poetry and pipenv keep a virtualenv outside the project, and point it there by an editable install. */
function editableProjects(venv: string): string[] {
  try {
    return listFolder(join(venv, 'lib'))
      .map((python) => join(venv, 'lib', python, 'site-packages'))
      .flatMap((packages) =>
        listFolder(packages)
          .filter((name) => /\.(pth|egg-link)$|^__editable__.*\.py$/.test(name))
          .flatMap((name) => readText(join(packages, name))?.match(/^\/.*$|(?<=')\/[^'\n]+/gm) ?? []),
      );
  } catch {
    return [];
  }
}
