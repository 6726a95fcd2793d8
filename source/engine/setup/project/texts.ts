import { basename, join } from 'node:path';
import { inFolder, type Recipe } from './recipe.ts';

/** A recipe, and the folder within the repository that it is for. */
export type FoundRecipe = Recipe & { folder: string };

const list = (items: readonly string[]) =>
  `[${[...new Set(items)].map((item) => JSON.stringify(item)).join(', ')}]`;
const lines = (...rows: string[]) => `${rows.join('\n')}\n`;
const placed = (folder: string, commands: readonly string[] = []) =>
  commands.map((command) => inFolder(folder, command));

export const pathsOf = (recipes: readonly FoundRecipe[], kind: 'folders' | 'keyFiles') =>
  recipes.flatMap((recipe) =>
    (recipe.folders?.length ? (recipe[kind] ?? []) : []).map((path) => join(recipe.folder, path)),
  );

export function projectFileText(recipes: readonly FoundRecipe[]): string {
  const folders = pathsOf(recipes, 'folders');
  const commands = new Map(
    recipes.flatMap(({ folder, commands = {} }) =>
      Object.entries(commands).map(([name, command]) => {
        const prefix = basename(folder)
          .toLowerCase()
          .replace(/[^a-z0-9]+/g, '-')
          .replace(/^-|-$/g, '')
          .slice(0, 30);
        return [prefix ? `${prefix}-${name}` : name, inFolder(folder, command)];
      }),
    ),
  );
  return lines(
    '# A new worktree gets its own copy of these folders, if its key files equal those here.',
    '[dependencies]',
    `folders = ${list(folders)}`,
    ...(folders.length > 0 ? [`key_files = ${list(pathsOf(recipes, 'keyFiles'))}`] : []),
    '',
    '# "coppice start ID NAME" runs one in a worktree, which has ten ports from $COPPICE_PORT.',
    '[commands]',
    ...[...commands].map(([name, command]) => `${name} = ${JSON.stringify(command)}`),
  );
}

export function includeText(files: readonly string[]): string {
  const patterns = [...new Set(['.env', ...files])].map(
    (file) => `/${file.replace(/[\\*?[\]]| $/g, '\\$&')}`,
  );
  return lines('# Ignored files to copy into each new worktree, in gitignore syntax.', ...patterns);
}

export function setupText(recipes: readonly FoundRecipe[]): string {
  const steps = recipes.flatMap(({ folder, folders, install, whenReused, build }) => {
    const [installing, reusing] = [placed(folder, install), placed(folder, whenReused)];
    const indented = (rows: string[]) => rows.map((row) => `  ${row}`);
    const either = [
      'if [ "$COPPICE_DEPENDENCIES" != reused ]; then',
      ...indented(installing),
      ...(reusing.length > 0 ? ['else', ...indented(reusing)] : []),
      'fi',
    ];
    return [...(folders?.length && install !== whenReused ? either : installing), ...placed(folder, build)];
  });
  return lines(
    '#!/bin/sh',
    '# Runs in each new worktree. If it fails, so does the create.',
    'set -e',
    ...steps,
  );
}

export function checkText(recipes: readonly FoundRecipe[]): string {
  const steps = recipes.flatMap(({ folder, test }) => placed(folder, test));
  return lines(
    '#!/bin/sh',
    '# Runs on the merged result before a merge lands. If it fails, nothing is merged.',
    'set -e',
    ...(steps.length > 0 ? ['export CI=true', ...steps] : ['# Put the command that runs the tests here.']),
  );
}
