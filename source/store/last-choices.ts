import * as z from 'zod/mini';
import { readText, replaceFile } from '../system/files.ts';

const MOST_FOLDERS = 20;

const choice = z.object({
  /** Where the UI had been started. */
  folder: z.string(),
  repository: z.string(),
  base: z.string(),
  agent: z.string(),
  mode: z.string(),
});
export type TaskChoice = z.infer<typeof choice>;

/** What was last chosen for a new task in each folder, newest first. They are only defaults, so trouble is ignored. */
export function readLastChoices(path: string): TaskChoice[] {
  try {
    return z.parse(z.array(choice), JSON.parse(readText(path) ?? '[]'));
  } catch {
    return [];
  }
}

export function saveLastChoice(path: string, latest: TaskChoice): void {
  const others = readLastChoices(path).filter(({ folder }) => folder !== latest.folder);
  try {
    replaceFile(path, JSON.stringify([latest, ...others].slice(0, MOST_FOLDERS)));
  } catch {
    // The task has been made, and that is what to report.
  }
}
