import fs from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { listAlternates } from '../../../git/stand-in-objects.ts';
import { type Entry, isLive } from '../../../model/entry.ts';
import { isOutOfSight, type Mount } from '../../../system/bubblewrap.ts';
import { exists, isWithin, realPath } from '../../../system/files.ts';
import { findProgram } from '../../../system/process.ts';
import { gitOf } from '../../core/checkout.ts';
import type { Context } from '../../core/context.ts';
import type { Agent } from '../agent.ts';
import type { Tools } from '../drivers/driver.ts';
import { sandboxFailure } from './settings.ts';

type Plan = { agent: Agent; entry: Entry; tools: Tools | undefined; standIn: string };

/** What a sandboxed agent may write, and what it may not even see. The rest it can read. */
export async function mountsFor(context: Context, plan: Plan): Promise<Mount[]> {
  const { agent, entry, standIn } = plan;
  const { root } = context.layout;
  const writable = agent.sandbox?.writable.map(realPath) ?? [];
  const checkouts = context.registry
    .read()
    .worktrees.filter(isLive)
    .map(({ path }) => path);
  const guarded = [entry.sourceRoot, entry.commonDir, ...checkouts.filter((path) => !isWithin(root, path))];
  const clash = writable.find((path) => guarded.includes(path) || isWithin(entry.commonDir, path));
  if (clash) throw sandboxFailure(agent, `${clash}, in sandbox_writable, is a checkout or git's own folder`);
  const modules = join(entry.adminDir, 'modules');
  const mounts = [
    ...existing('private', [realPath('/tmp')]),
    // Services listen in /run, and a read-only mount does not stop a connection to a socket.
    ...existing('hidden', [realPath('/run'), root]),
    ...existing('write', writable),
    ...existing('read', guarded),
    ...existing('write', [entry.path]),
    { access: 'write' as const, path: entry.adminDir, from: standIn },
    ...existing('read', [join(entry.path, '.git')]),
    // A submodule cloned into the stand-in would go with it, commits and all.
    { access: exists(modules) ? 'read' : 'hidden', path: modules } as const,
  ];
  for (const path of (await necessities(context, plan)).sort()) {
    const isCover = mounts.some((mount) => mount.path === path);
    if (!isCover && isOutOfSight(mounts, path)) mounts.push({ access: 'read', path });
  }
  return mounts;
}

/** What the agent cannot run without, and so must see even if it lies in a hidden folder. */
async function necessities(context: Context, { agent, entry, tools }: Plan): Promise<string[]> {
  const { host, layout } = context;
  // Where a link leads is the agent's choice, if it lies where the agent can write.
  const open = [entry.path, ...(agent.sandbox?.writable ?? []).map((path) => resolve(path))];
  const usable = (path: string) =>
    isAbsolute(path) && fs.existsSync(path) && !open.some((folder) => isWithin(folder, resolve(path)));
  const [program = '', ...args] = agent.command;
  const programs = [findProgram(program, host.env) ?? '', ...host.self].filter(usable);
  const files = args.filter((word) => usable(word) && fs.statSync(word).isFile());
  const paths = [
    ...[...programs, ...files].flatMap((path) => [path, ...packagesAround(realPath(path))]),
    ...(tools ? [dirname(tools.configFile)] : []),
    ...(host.env.PATH ?? '').split(delimiter),
    ...(await listAlternates(gitOf(context, entry), entry.commonDir)),
    host.home,
    '/etc/resolv.conf',
  ];
  const ownFolder = layout.agents(agent.id);
  const isSecret = (path: string) => isWithin(layout.root, path) && !isWithin(ownFolder, path);
  return paths
    .filter(usable)
    .flatMap((path) => [resolve(path), realPath(path)])
    .filter((path) => !isSecret(path) && !isSecret(realPath(path)));
}

/** A Node program needs its package, and the packages installed beside that. */
function packagesAround(path: string): string[] {
  const folder = dirname(path);
  if (folder === path) return [];
  const belongs = basename(folder) === 'node_modules' || fs.existsSync(join(folder, 'package.json'));
  return [...(belongs ? [folder] : []), ...packagesAround(folder)];
}

const existing = (access: Mount['access'], paths: string[]): Mount[] =>
  paths.filter(exists).map((path) => ({ access, path }));
