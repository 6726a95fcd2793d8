import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { CoppiceError, messageOf } from '../model/errors.ts';
import { readText } from '../system/files.ts';
import type { Git } from './git.ts';
import { usesReftable } from './reflog.ts';
import { listRefs } from './refs.ts';

const formatOf = (gitDir: string) => (usesReftable(gitDir) ? 'reftable' : 'files');

/**
 * Converts the refs and reflogs of an admin folder that git does not list to the repository's format.
 * `git refs migrate` takes no worktree, so for that moment the folder poses as a repository.
 */
export async function matchRefFormat(anyGit: Git, adminDir: string, commonDir: string): Promise<void> {
  const [from, to] = [formatOf(adminDir), formatOf(commonDir)];
  if (from === to) return;
  const file = (name: string) => join(adminDir, name);
  const hash = await anyGit.at(commonDir).text(['rev-parse', '--show-object-format']);
  const link = readText(file('commondir')) ?? '../..\n';
  fs.rmSync(file('commondir'), { force: true });
  const extensions = `[extensions]\nobjectFormat = ${hash}\n${from === 'files' ? '' : `refStorage = ${from}\n`}`;
  fs.writeFileSync(file('config'), `[core]\nrepositoryFormatVersion = 1\nbare = true\n${extensions}`);
  fs.mkdirSync(file('refs'), { recursive: true });
  const git = anyGit.at(adminDir).withEnv({ GIT_OBJECT_DIRECTORY: join(commonDir, 'objects') });
  await git.text(['refs', 'migrate', `--ref-format=${to}`]).catch((error) => {
    throw new CoppiceError(
      'git-failed',
      `The repository's refs have been migrated from ${from} to ${to}, and git could not convert the snapshot's: ${messageOf(error)}`,
      'The snapshot is intact. Converting it takes git 2.48 or newer.',
    );
  });
  // A worktree's own refs are never looked for in a packed-refs file.
  for (const { name, id } of to === 'files' ? await listRefs(git, 'refs/') : []) {
    fs.mkdirSync(dirname(file(name)), { recursive: true });
    fs.writeFileSync(file(name), `${id}\n`);
  }
  for (const name of ['config', 'packed-refs']) fs.rmSync(file(name), { force: true });
  fs.writeFileSync(file('commondir'), link);
}
