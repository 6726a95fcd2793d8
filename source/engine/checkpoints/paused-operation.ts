import { MODE, type TreeItem } from '../../git/index-file.ts';
import { writeRawObjects } from '../../git/objects.ts';
import { listFolder } from '../../system/files.ts';
import type { RawPath } from '../../system/raw-path.ts';
import { walk } from '../../system/trees.ts';
import { namesInGitState } from '../snapshots/pins.ts';
import type { Site } from './site.ts';

const OPERATION_FILE =
  /^(MERGE_(HEAD|MSG|MODE|AUTOSTASH)|SQUASH_MSG|(CHERRY_PICK|REVERT|REBASE)_HEAD|rebase-(merge|apply)|sequencer)(\/|$)/;

/** Stores the files of a paused merge, rebase or cherry-pick. `names` may be ids that it needs to go on. */
export async function readOperation({ git, gitDir }: Site): Promise<{ items: TreeItem[]; names: string[] }> {
  if (!listFolder(gitDir).some((name) => OPERATION_FILE.test(name))) return { items: [], names: [] };
  const paths: RawPath[] = [];
  await walk(gitDir, (path, item) => {
    if (OPERATION_FILE.test(path) && item.isFile()) paths.push(path);
    return OPERATION_FILE.test(path);
  });
  const ids = await writeRawObjects(git.at(gitDir), 'blob', paths.sort());
  const items = paths.map((path, position) => ({ path, mode: MODE.file, id: ids[position] ?? '' }));
  return { items, names: await namesInGitState(git, gitDir, (path) => OPERATION_FILE.test(path)) };
}
