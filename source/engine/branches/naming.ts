import { readConfig } from '../../git/config.ts';
import { isValidBranchName } from '../../git/refs.ts';
import { CoppiceError } from '../../model/errors.ts';
import { branchFor, slug } from '../../model/names.ts';
import { loadProjectFile, PROJECT_FILE } from '../../store/project-file.ts';
import { gitOf } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';

type Repository = { commonDir: string; sourceRoot: string };

/** The branch of a worktree for which nobody named one. */
export async function branchFromTemplate(
  context: Context,
  repository: Repository,
  { name, agent = 'manual' }: { name: string; agent?: string },
): Promise<string> {
  const ofProject = (await loadProjectFile(repository.sourceRoot)).create?.branch_template;
  const template = ofProject ?? context.config.create.branch_template;
  if (template === undefined) return branchFor(name);
  const branch = template
    .replaceAll('{name}', name)
    .replaceAll('{agent}', slug(agent, 64) || 'agent')
    .replaceAll('{user}', template.includes('{user}') ? await userName(context, repository) : '');
  if (await isUsable(context, branch)) return branch;
  throw new CoppiceError(
    'invalid-config',
    `${ofProject ? PROJECT_FILE : 'config.toml'}: create.branch_template gives "${branch}", which is not a valid branch name.`,
    RULES,
  );
}

export async function expectValidBranch(context: Context, branch: string): Promise<void> {
  if (await isUsable(context, branch)) return;
  throw new CoppiceError('invalid-name', `"${branch}" is not a valid branch name.`, RULES);
}

const RULES =
  'Use a name such as fix/login: no dash first, no spaces, and none of ~ ^ : ? * [ \\ or two dots in a row.';

/** Git can store the last three, and then takes them for something else. */
async function isUsable({ git }: Context, branch: string): Promise<boolean> {
  return !/\0|^(HEAD|@)$|^refs\//.test(branch) && (await isValidBranchName(git, branch));
}

/** What comes before the @ in git's address for the user; else their name, or their login. */
async function userName(context: Context, repository: Repository): Promise<string> {
  const config = await readConfig(gitOf(context, repository));
  // GitHub's private addresses begin with a number and a plus.
  const mailbox = config.get('user.email')?.replace(/^\d+\+|@.*$/g, '');
  const names = [mailbox, config.get('user.name'), context.host.env.USER];
  return names.map((name) => slug(name ?? '', 40)).find(Boolean) ?? 'user';
}
