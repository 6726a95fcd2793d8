import { fromRaw, joinWithNul, splitAtNul, toRaw } from '../system/raw-path.ts';
import type { Git } from './git.ts';

/** Those of `folders` that git would ignore, whether they exist or not. */
export async function ignoredFolders(git: Git, folders: readonly string[]): Promise<string[]> {
  if (folders.length === 0) return [];
  const input = joinWithNul(folders.map((folder) => toRaw(`./${folder}/`)));
  const { stdout } = await git.attempt(['check-ignore', '-z', '--stdin', '--no-index'], { input });
  return splitAtNul(stdout).map((path) => fromRaw(path.slice(2, -1)));
}
