import { exists } from '../system/files.ts';
import { joinWithNul, nameOf, onDisk, type RawPath } from '../system/raw-path.ts';
import type { Git } from './git.ts';
import { editIndex, listUntracked, withScratchIndex } from './index-file.ts';
import { listTree } from './objects.ts';

/** The files in `folder`, which is no checkout, that a checkout of `commit` would not ignore. */
export async function listUnignored(
  inFolder: Git,
  commit: string,
  { folder, scratch }: { folder: string; scratch: string },
): Promise<RawPath[]> {
  const git = withScratchIndex(inFolder, scratch);
  const rules = (await listTree(git, commit)).filter(({ path }) => nameOf(path) === '.gitignore');
  const paths = rules.map(({ path }) => path);
  await editIndex(git, { set: rules });
  // Git reads a missing .gitignore from the index if it has this flag.
  await git.bytes(['update-index', '--skip-worktree', '-z', '--stdin'], { input: joinWithNul(paths) });
  return [...paths.filter((path) => exists(onDisk(folder, path))), ...(await listUntracked(git))];
}
