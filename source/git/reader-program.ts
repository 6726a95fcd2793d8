import { listChangedFiles } from './diff.ts';
import { readFilePatches } from './file-patches.ts';
import type { Git } from './git.ts';
import type { Reader } from './reader.ts';
import { currentBranch, HEADS, listRefs, REMOTES } from './refs.ts';

export function programReader(git: Git): Reader {
  return {
    backend: 'git',
    branches: () => listRefs(git, HEADS, REMOTES),
    headBranch: () => currentBranch(git),
    mergeBase: (one, other) => git.optional(['merge-base', one, other]),
    changedFiles: (from, to) => listChangedFiles(git, from, to),
    filePatches: (request) => readFilePatches(git, request),

    async blob(name, maxBytes) {
      const { code, stdout, truncated } = await git.attempt(['cat-file', 'blob', name], { maxBytes });
      return code === 0 && !truncated ? stdout : undefined;
    },

    async aheadBehind(commit, other) {
      const counts = await git.text(['rev-list', '--left-right', '--count', `${commit}...${other}`, '--']);
      const [ahead = 0, behind = 0] = counts.split('\t').map(Number);
      return { ahead, behind };
    },

    async commits(tip, exclude, limit) {
      const format = ['--no-commit-header', '--encoding=UTF-8', '--format=%H%x00%ct%x00%an%x00%s'];
      const rows = await git.lines([
        'rev-list',
        '--date-order',
        `-${limit}`,
        ...format,
        tip,
        `^${exclude}`,
        '--',
      ]);
      return rows.map((row) => {
        const [id = '', seconds, author = '', subject = ''] = row.split('\0');
        return { id, subject, author, at: Number(seconds) * 1000 };
      });
    },
  };
}
