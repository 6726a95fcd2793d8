import { dirname, join } from 'node:path';
import { exists, isWithin, readText, realPath } from '../../../system/files.ts';
import type { Turn } from './driver.ts';

export const TRUST_VARIABLE = 'GEMINI_CLI_TRUST_WORKSPACE';
/** What Gemini takes hooks, servers, skills and variables from, once it trusts a folder. */
const PROJECT_SETTINGS = ['.gemini', '.agents', '.env'];

export type GeminiLaunch = Pick<Turn, 'cwd' | 'root' | 'sourceRoot' | 'tools' | 'env' | 'home'>;

export function trustEnvironment(launch: GeminiLaunch): Turn['env'] {
  return { [TRUST_VARIABLE]: launch.env[TRUST_VARIABLE] ?? chooseTrust(launch)?.toString() };
}

/** A worktree is trusted as its source is. Undefined leaves it to Gemini. */
function chooseTrust(launch: GeminiLaunch): boolean | undefined {
  const { cwd, root, sourceRoot, tools } = launch;
  const chosen = usersTrust(launch, realPath(sourceRoot + cwd.slice(root.length)));
  if (chosen !== undefined) return chosen;
  // Gemini starts no MCP server in an untrusted folder. Here, trust would load nothing of the repository's that runs.
  return (tools && projectSettings(root, cwd).length === 0) || undefined;
}

export function projectSettings(root: string, folder: string): string[] {
  const here = PROJECT_SETTINGS.map((name) => join(folder, name)).filter(exists);
  return folder.length > root.length ? [...here, ...projectSettings(root, dirname(folder))] : here;
}

/** As Gemini reads its list of folders: the longest rule that covers a path decides. */
function usersTrust({ env, home }: GeminiLaunch, path: string): boolean | undefined {
  const file =
    env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(env.GEMINI_CLI_HOME || home, '.gemini/trustedFolders.json');
  try {
    const text = (readText(file) ?? '{}').replace(
      /("(?:[^"\\]|\\.)*")|\/\/.*|\/\*[\s\S]*?\*\/|^\uFEFF/g,
      '$1',
    );
    const [, level] =
      Object.entries(JSON.parse(text))
        .filter(([folder, level]) => {
          const covered = realPath(level === 'TRUST_PARENT' ? dirname(folder) : folder);
          return covered === '/' || isWithin(covered, path);
        })
        .sort(([one], [other]) => other.length - one.length)[0] ?? [];
    return level === undefined ? undefined : level === 'TRUST_FOLDER' || level === 'TRUST_PARENT';
  } catch {
    // It may have held a refusal.
    return false;
  }
}
