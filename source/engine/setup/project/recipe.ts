/** How one project is made ready and tested. Commands run in its folder, and paths are relative to that. */
export type Recipe = {
  install: string[];
  /** In place of `install`, when the folders have arrived with the worktree. */
  whenReused?: string[];
  /** After either. */
  build?: string[];
  test: string[];
  folders?: string[];
  keyFiles?: string[];
  commands?: Record<string, string>;
};

export const quote = (word: string) =>
  /^[\w./@][\w./@-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

export const inFolder = (folder: string, command: string) =>
  folder === '.' ? command : `(cd ${quote(`./${folder}`)} && ${command})`;
