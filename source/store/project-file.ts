import { join } from 'node:path';
import { exists } from '../system/files.ts';
import type { ProjectFile } from './project-schema.ts';

export type { ProjectFile };

export const PROJECT_FILE = '.coppice.toml';

/** A repository's own settings, from its source checkout. With no such file, there are none. */
export async function loadProjectFile(sourceRoot: string): Promise<ProjectFile> {
  const path = join(sourceRoot, PROJECT_FILE);
  // Most repositories have no such file, and need not wait for its parser to load.
  return exists(path) ? (await import('./project-schema.ts')).readProjectFile(path) : {};
}
