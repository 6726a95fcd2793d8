import fs from 'node:fs';
import { join } from 'node:path';
import { loadProjectFile } from '../../store/project-file.ts';
import { digestOf } from '../../store/trust.ts';
import { isExecutable } from '../../system/files.ts';

export const SCRIPT_KINDS = ['setup', 'check', 'teardown'] as const;
export type ScriptKind = (typeof SCRIPT_KINDS)[number];

/** A script or a named command, as it is now. */
export type Source = { name: string; text: string; digest: string };

const MAX_SHOWN_BYTES = 64 * 1024;

export const scriptName = (kind: ScriptKind) => `.openclaw/worktree-${kind}.sh`;

/** Nothing, for one that could not run anyway. */
export function scriptSource(sourceRoot: string, kind: ScriptKind): Source | undefined {
  const name = scriptName(kind);
  if (!isExecutable(join(sourceRoot, name))) return undefined;
  const bytes = fs.readFileSync(join(sourceRoot, name));
  const rest = bytes.length > MAX_SHOWN_BYTES ? '\n[It goes on. Read the rest in the file.]' : '';
  return { name, text: bytes.toString('utf8', 0, MAX_SHOWN_BYTES) + rest, digest: digestOf(bytes) };
}

export function commandSource(name: string, text: string): Source {
  return { name: `commands.${name}`, text, digest: digestOf(text) };
}

export function scriptSources(sourceRoot: string, kinds: readonly ScriptKind[] = SCRIPT_KINDS): Source[] {
  return kinds.flatMap((kind) => scriptSource(sourceRoot, kind) ?? []);
}

/** A `.coppice.toml` that cannot be read has no command that could run. */
export async function allSources(sourceRoot: string): Promise<Source[]> {
  const commands = (await loadProjectFile(sourceRoot).catch(() => undefined))?.commands ?? {};
  return [
    ...scriptSources(sourceRoot),
    ...Object.entries(commands).map(([name, text]) => commandSource(name, text)),
  ];
}
