import { type Kind, projectAt } from './address.ts';
import type { Forge, Project } from './forge.ts';
import { github } from './github/index.ts';
import { gitlab } from './gitlab/index.ts';
import { type Caller, pathOf, run } from './program.ts';

/** `forge` is absent if the kind is unknown, or its program is not installed. */
export type Hosted = { project: Project; kind?: Kind; forge?: Forge };

export const PROGRAMS = { github: 'gh', gitlab: 'glab' } as const;

/** What a remote is, by the first of its spellings that names a known forge. It asks nothing of the network. */
export async function findForge(caller: Caller, remoteUrls: readonly string[]): Promise<Hosted | undefined> {
  let unknown: Hosted | undefined;
  for (const url of new Set(remoteUrls)) {
    const written = projectAt(url);
    if (!written) continue;
    const hosted =
      (await open(caller, written)) ?? (await open(caller, await pastSshAlias(caller, url, written)));
    if (hosted) return hosted;
    unknown ??= { project: written };
  }
  return unknown;
}

async function open(caller: Caller, project: Project | undefined): Promise<Hosted | undefined> {
  const kind = project && (await kindOf(caller, project.host));
  if (!kind) return undefined;
  const program = { ...caller, name: PROGRAMS[kind], host: project.host };
  const isInstalled = pathOf(program.name, caller.env);
  return { project, kind, ...(isInstalled && { forge: { github, gitlab }[kind](program, project.path) }) };
}

/** Never guessed from a likely name: both programs would send a token from the environment to any host. */
async function kindOf({ env, signal }: Caller, host: string): Promise<Kind | undefined> {
  const isNamedBy = (value = '') => value.replace(/^https?:\/\/|\/$/g, '').toLowerCase() === host;
  if (host === 'github.com' || isNamedBy(env.GH_HOST)) return 'github';
  if (host === 'gitlab.com' || isNamedBy(env.GITLAB_HOST)) return 'gitlab';
  for (const kind of ['github', 'gitlab'] as const) {
    // glab would answer with $USER for every host.
    const program = { name: PROGRAMS[kind], host, signal, env: { ...env, USER: undefined } };
    if (!pathOf(program.name, env)) continue;
    const { code, stdout } = await run(program, ['config', 'get', 'user', '--host', host]);
    if (code === 0 && stdout.toString().trim()) return kind;
  }
  return undefined;
}

/** People with two accounts write "github-work:acme/shop", and ssh's own settings say what that is. */
async function pastSshAlias(caller: Caller, url: string, { host, path }: Project) {
  if (/^(https?|git):\/\//i.test(url) || !pathOf('ssh', caller.env)) return undefined;
  const { stdout } = await run({ ...caller, name: 'ssh', host }, ['-G', host]);
  const real = /^hostname (\S+)$/m.exec(stdout.toString())?.[1];
  return real && real !== host ? projectAt(`${real}:${path}`) : undefined;
}
