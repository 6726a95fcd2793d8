import { basename, dirname } from 'node:path';
import { CoppiceError } from '../model/errors.ts';
import { realPath } from '../system/files.ts';
import type { Finished } from '../system/process.ts';
import { GitConfig, readConfig } from './config.ts';
import { gitFailure } from './failure.ts';
import type { Git } from './git.ts';

// The last question fails in a bare repository, after the others have been answered.
const QUESTIONS = ['--git-common-dir', '--git-dir', '--git-path', 'hooks', '--show-toplevel'];
const ASK = ['rev-parse', '--path-format=absolute', ...QUESTIONS];

/** The places and settings of the repository that git finds from `folder`. */
export async function discover(anyGit: Git, folder: string) {
  const git = anyGit.searchingFrom(folder);
  const found = await ask(git);
  if (!/^fatal: cannot use bare repository/m.test(found.answer.stderr)) return understand(folder, found);

  // With safe.bareRepository=explicit, git guards against a bare repository that came as files of another.
  const bare = understand(folder, await ask(git.withConfig({ 'safe.bareRepository': 'all' })));
  if (!(await isTrackedContent(anyGit, bare.gitDir))) return bare;
  throw new CoppiceError(
    'refused',
    `${bare.gitDir} is a bare repository among the files of another, and safe.bareRepository forbids opening it.`,
    'Work from the checkout around it. If you trust it, clone it and work in the clone.',
  );
}

async function ask(git: Git) {
  const [answer, config] = await Promise.all([
    git.attempt(ASK),
    readConfig(git).catch((error: Error) => error),
  ]);
  return { answer, config };
}

function understand(folder: string, { answer, config }: { answer: Finished; config: GitConfig | Error }) {
  const lines = answer.stdout.toString().split('\n').slice(0, -1);
  const [common, gitDir, hooksDir, checkout] = lines;
  if (!common || !gitDir || !hooksDir) throw whyNoRepository(folder, answer);
  // Git's own files that link a worktree to its repository and objects hold a path to a line.
  if (lines.length > (answer.code === 0 ? 4 : 3)) {
    throw new CoppiceError(
      'refused',
      `The repository of ${JSON.stringify(realPath(folder))} has a line break in its path, which Coppice cannot work with.`,
      'Rename the folder that has the line break.',
    );
  }
  if (!(config instanceof GitConfig)) throw config;
  return { config, common, gitDir, hooksDir, checkout };
}

function whyNoRepository(folder: string, answer: Finished): CoppiceError {
  if (/not a git repository \(or any/.test(answer.stderr)) {
    const hint = 'Go to a repository or name one, or make one with "git init".';
    return new CoppiceError('not-a-repository', `${folder} is not in a git repository.`, hint);
  }
  const { message, hint } = gitFailure(ASK, answer);
  return new CoppiceError(
    'not-a-repository',
    `Git cannot open a repository from ${folder}. ${message}`,
    hint,
  );
}

async function isTrackedContent(anyGit: Git, gitDir: string): Promise<boolean> {
  const around = anyGit.withoutHooks().searchingFrom(dirname(gitDir));
  const { stdout, stderr } = await around.attempt(['ls-files', '--', `:(literal)${basename(gitDir)}/HEAD`]);
  // It may lie inside a second bare repository, which came the same way.
  if (/^fatal: cannot use bare repository/m.test(stderr)) return isTrackedContent(anyGit, dirname(gitDir));
  return stdout.length > 0;
}
