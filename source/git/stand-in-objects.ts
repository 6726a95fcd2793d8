import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { exists } from '../system/files.ts';
import { moveTree, walk } from '../system/trees.ts';
import type { Git } from './git.ts';
import { commonDirOf, stopBorrowing } from './stand-in.ts';

/** As with a fetch, more objects than this stay in a pack. */
const UNPACK_LIMIT = 100;
const LFS_OBJECT = /^[0-9a-f]{2}\/[0-9a-f]{2}\/[0-9a-f]{64}$/;

/**
 * Adds a cleaned stand-in's objects to the real repository, which `git` is aimed at. Each gets its name from its
 * content again, so none can pose as another. The stand-in is of no use to git until it is cleaned anew.
 */
export async function takeObjects(git: Git, standIn: string, commonDir: string): Promise<void> {
  await takeLfsObjects(join(commonDirOf(standIn), 'lfs/objects'), join(commonDir, 'lfs/objects'));
  stopBorrowing(standIn);
  const source = git.withEnv({ GIT_OBJECT_DIRECTORY: join(commonDirOf(standIn), 'objects') });
  const ids = await source.lines(['cat-file', '--batch-all-objects', '--batch-check=%(objectname)']);
  if (ids.length === 0) return;
  const stem = join(standIn, 'outgoing');
  for (const pack of await source.lines(['pack-objects', '--quiet', stem], {
    input: `${ids.join('\n')}\n`,
  })) {
    const descriptor = fs.openSync(`${stem}-${pack}.pack`, 'r');
    const command = ids.length > UNPACK_LIMIT ? ['index-pack', '--stdin'] : ['unpack-objects', '-q'];
    await git
      .withConfig({ 'core.fsync': 'objects,derived-metadata' })
      .bytes(command, { holding: descriptor })
      .finally(() => fs.closeSync(descriptor));
  }
}

/** Fails unless the repository has these commits, and all that they need. */
export async function expectComplete(git: Git, commits: readonly string[]): Promise<void> {
  const input = commits.map((id) => `${id}^{commit}\n`).join('');
  if (input) await git.bytes(['rev-list', '--objects', '--quiet', '--stdin', '--not', '--all'], { input });
}

/** The object folders of other repositories that this one borrows from. */
export async function listAlternates(git: Git, commonDir: string): Promise<string[]> {
  if (!exists(join(commonDir, 'objects/info/alternates'))) return [];
  const rows = await git.withConfig({ 'core.quotePath': 'false' }).lines(['count-objects', '-v']);
  return rows.flatMap((row) => /^alternate: (\/.*)/.exec(row)?.[1] ?? []);
}

async function takeLfsObjects(from: string, to: string): Promise<void> {
  const paths: string[] = [];
  await walk(from, (path, item) => {
    if (item.isFile() && LFS_OBJECT.test(path) && !exists(join(to, path))) paths.push(path);
  });
  for (const path of paths) {
    const hash = createHash('sha256');
    for await (const chunk of fs.createReadStream(join(from, path))) hash.update(chunk);
    if (!path.endsWith(hash.digest('hex'))) continue;
    fs.mkdirSync(dirname(join(to, path)), { recursive: true });
    await moveTree(join(from, path), join(to, path));
  }
}
