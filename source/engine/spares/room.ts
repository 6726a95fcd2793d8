import fs from 'node:fs';
import { join } from 'node:path';
import { lstat } from '../../system/files.ts';
import { onDisk, splitAtNul } from '../../system/raw-path.ts';
import { sizeOnDisk } from '../../system/trees.ts';
import type { Context } from '../core/context.ts';
import type { Plan } from '../setup/dependencies/plan.ts';
import { copyableAmong } from '../setup/dependencies/source.ts';

const LEFT_FREE_BYTES = 1024 ** 3;
/** The spare, and two worktrees like it. */
const COPIES = 3;

/** Whether a spare that nobody asked for would leave the disk roomy. The source's files stand in for the spare's. */
export async function hasRoomForSpare({ layout, git }: Context, plan: Plan) {
  const { sourceRoot, folders } = plan;
  const tracked = splitAtNul((await git.in(sourceRoot).attempt(['ls-files', '-z'])).stdout);
  let bytes = tracked.reduce((sum, path) => sum + (lstat(onDisk(sourceRoot, path))?.blocks ?? 0) * 512, 0);
  for (const folder of copyableAmong(sourceRoot, folders))
    bytes += await sizeOnDisk(join(sourceRoot, folder));
  const { bavail, bsize } = fs.statfsSync(layout.root);
  return bavail * bsize > COPIES * bytes + LEFT_FREE_BYTES;
}
