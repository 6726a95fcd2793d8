import { findRepository } from '../../../git/repository.ts';
import { CoppiceError, describeError } from '../../../model/errors.ts';
import { expectValidBranch } from '../../branches/naming.ts';
import type { Context } from '../../core/context.ts';
import { askForge } from './ask.ts';
import { findSite, hasForge } from './site.ts';

/** What `open --pr` needs. If the forge cannot be asked there is only the number, and so no trust. */
export async function lookUpPullRequest(context: Context, folder: string, number: number) {
  const site = await findSite(context, await findRepository(context.git, folder));
  if (!hasForge(site)) return { number };
  const { remote } = site;
  const found = await askForge(context, site, () =>
    site.forge.list({ branches: [], numbers: [number] }),
  ).catch((error) => {
    context.signal?.throwIfAborted();
    const { message, hint = '' } = describeError(error);
    context.notify('warning', `It is not known whose #${number} is. ${message} ${hint}`.trim());
  });
  if (!found) return { number, remote };
  const [pull] = found;
  if (!pull) {
    const { host, path } = site.project;
    throw new CoppiceError(
      'not-found',
      `${host}/${path} has no pull request #${number}.`,
      `Check the number. If it is another remote's, mark that: git config remote.NAME.gh-resolved base`,
    );
  }
  if (pull.state === 'closed' || pull.state === 'merged')
    context.notify('info', `#${number} is ${pull.state}.`);
  if (!pull.headProject)
    context.notify('info', `The fork of #${number} has been deleted; its commits remain.`);
  // A forge allows names, such as "-x", that git would take for something else. It then gets pr/NUMBER.
  const headBranch = await expectValidBranch(context, pull.branch).then(
    () => pull.branch,
    () => undefined,
  );
  return { number, remote, isOwn: pull.isOwn, headBranch, baseBranch: pull.base };
}
