import { isAbsolute, resolve } from 'node:path';
import { CoppiceError } from '../model/errors.ts';
import { isInTrash } from '../model/names.ts';
import { exists, realPath } from '../system/files.ts';
import type { Environment } from '../system/process.ts';
import { usageError } from './command.ts';

/** The folder may have been deleted under the shell, as a removed worktree's is, or be about to be. */
export function currentFolder(): string | undefined {
  try {
    const folder = process.cwd();
    return isInTrash(folder) ? undefined : folder;
  } catch {
    return undefined;
  }
}

/** Where the command was given. Once that folder has gone, only the shell still knows. */
export function shellFolder({ PWD }: Environment): string | undefined {
  return currentFolder() ?? (PWD && isAbsolute(PWD) ? PWD : undefined);
}

/** A path as the engine, which may be in another process, needs it. */
export function absolute(path = '.'): string {
  if (path === '') throw usageError('A path must not be empty.');
  const from = isAbsolute(path) ? '/' : currentFolder();
  if (from !== undefined) return resolve(from, path);
  throw new CoppiceError(
    'not-found',
    'The current folder no longer exists.',
    'Change to another, or give an absolute path.',
  );
}

export const absoluteIfGiven = (path: string | undefined) =>
  path === undefined ? undefined : absolute(path);

/** An ID that is a path becomes absolute; a name or a branch stays as it is. */
export function worktreeReference(id = ''): string {
  const mayBePath =
    id.includes('/') && !/^(openclaw|wt)\//.test(id) && currentFolder() !== undefined && exists(id);
  return /^[./]/.test(id) || mayBePath ? realPath(absolute(id)) : id;
}

export function oneOf<Choice extends string>(
  what: string,
  value: string,
  choices: readonly Choice[],
): Choice {
  const choice = choices.find((candidate) => candidate === value);
  if (choice) return choice;
  throw usageError(`${what} must be one of ${choices.join(', ')}, not "${value}".`);
}
