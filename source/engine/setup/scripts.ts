import fs from 'node:fs';
import { join, relative } from 'node:path';
import type { Entry } from '../../model/entry.ts';
import { CoppiceError, messageOf } from '../../model/errors.ts';
import { processRecords } from '../../store/processes.ts';
import { exists } from '../../system/files.ts';
import type { Command } from '../../system/process.ts';
import { describeEnding, supervise } from '../../system/supervise.ts';
import type { Context } from '../core/context.ts';
import { stage } from '../core/stage.ts';
import { worktreeEnvironment } from './environment.ts';
import { type Site, whyNotRun } from './gate.ts';
import { type ScriptKind, scriptName, scriptSource } from './runnables.ts';

export { worktreeVariables } from './environment.ts';

type Worktree = Site & Pick<Entry, 'name' | 'path' | 'port'> & { id?: string; isReused?: boolean };

/** `obstacle` says why a script that exists may not or cannot run. */
export type Script = { path: string; obstacle?: string };

const TAIL_CHARACTERS = 4000;
const TAIL_LINES = 20;

export function findScript(context: Context, site: Site, kind: ScriptKind): Script | undefined {
  const path = join(site.sourceRoot, scriptName(kind));
  if (!exists(path)) return undefined;
  const source = scriptSource(site.sourceRoot, kind);
  const obstacle = whyNotRun(context, site, source);
  if (obstacle) return { path, obstacle: `${path} ${obstacle}` };
  return source ? { path } : { path, obstacle: `${path} is not executable (chmod +x it)` };
}

/** Runs the setup or teardown script if there is one. Throws if it fails. */
export async function runScript(
  context: Context,
  kind: 'setup' | 'teardown',
  worktree: Worktree,
  { isReused = false } = {},
): Promise<void> {
  const script = findScript(context, worktree, kind);
  const run = async () => {
    if (script?.obstacle) context.notify('warning', `Skipped the ${kind} script: ${script.obstacle}.`);
    else if (script) await runInWorktree(context, { ...worktree, isReused }, script.path);
  };
  if (!script && kind === 'teardown') return;
  await stage(context, kind, worktree, run, () => ({ detail: script ? script.obstacle : 'no script' }));
}

export async function runScriptOrWarn(
  context: Context,
  kind: 'setup' | 'teardown',
  worktree: Worktree,
  dependencies?: { isReused: boolean },
): Promise<void> {
  await runScript(context, kind, worktree, dependencies).catch((error) =>
    context.notify('warning', messageOf(error)),
  );
}

/** Runs one of the repository's own programs. The message of a failure ends with its last lines. */
export async function runInWorktree(
  context: Context,
  worktree: Worktree,
  program: string,
  args: string[] = [],
) {
  const name = relative(worktree.sourceRoot, program);
  const flaw = flawInFirstLine(program);
  if (flaw) throw new CoppiceError('script-failed', `${name} cannot run: ${flaw}.`);
  await runNamed(context, worktree, name, { program, args });
}

export async function runNamed(
  context: Context,
  worktree: Worktree,
  name: string,
  { program, args }: Pick<Command, 'program' | 'args'>,
): Promise<void> {
  context.notify('progress', `Running ${name}`);
  const running = supervise(
    { program, args, cwd: worktree.path, env: worktreeEnvironment(context, worktree) },
    {
      signal: context.signal,
      timeoutMs: context.config.scripts.timeout_seconds * 1000,
      allowDaemons: true,
      records: processRecords(context.layout),
      daemonOwner: worktree.id,
    },
  );
  running.stdin.end();
  let tail = '';
  for (const stream of [running.stdout, running.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      tail = (tail + text).slice(-TAIL_CHARACTERS);
      context.notify('output', text);
    });
  }
  const ending = await running.ended;
  if (ending.kind === 'exit' && ending.code === 0) return;
  const lastLines = tail.trimEnd().split('\n').slice(-TAIL_LINES).join('\n');
  const message = `${name} ${describeEnding(ending)}${lastLines ? `:\n${lastLines}` : '.'}`;
  const hint =
    ending.kind === 'timed-out' ? 'scripts.timeout_seconds in config.toml sets the limit.' : undefined;
  throw new CoppiceError(ending.kind === 'stopped' ? 'interrupted' : 'script-failed', message, hint);
}

/** The kernel reports these as "no such file", which points nowhere near the cause. */
function flawInFirstLine(program: string): string | undefined {
  const start = Buffer.alloc(256);
  const descriptor = fs.openSync(program, 'r');
  fs.readSync(descriptor, start);
  fs.closeSync(descriptor);
  const text = start.toString('latin1');
  if (/^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)/.test(text))
    return 'it begins with a byte-order mark (BOM); save it as UTF-8 without one';
  if (/^[^\n\0]*\r/.test(text)) return 'it has Windows (CRLF) line endings; save it with LF';
  const interpreter = /^#! *(\/[!-~]+)\s/.exec(text)?.[1];
  return interpreter && !exists(interpreter) ? `its interpreter ${interpreter} does not exist` : undefined;
}
