import { printable, printableLine } from '../model/text.ts';
import { absolute } from './arguments.ts';
import type { Handler } from './command.ts';

export const init: Handler = async ({ args, flags, call }) => {
  const dryRun = flags['dry-run'];
  const json = await call('project.init', { repoRoot: absolute(args[0]), dryRun });
  const { repoRoot, found, written, kept, contents } = json;
  const shown = (path: string) => printable(contents[path]?.trimEnd() ?? '').replace(/^/gm, '  │ ');
  const lines = [
    printableLine(`Found ${found.join(', ') || 'no package manager that Coppice knows'} in ${repoRoot}.`),
    ...written.map((path) => (dryRun ? `Would write ${path}\n${shown(path)}` : `Wrote ${path}`)),
    ...kept.map((path) => `Kept ${path}, which was there already`),
    ...(written.length > 0 && !dryRun ? ['They apply to the next worktree. Commit them to share them.'] : []),
  ];
  return { json, text: () => lines.join('\n') };
};
