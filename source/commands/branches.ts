import { printableLine } from '../model/text.ts';
import { absolute, worktreeReference } from './arguments.ts';
import { type Handler, usageError } from './command.ts';
import { reportPath } from './lifecycle.ts';
import { askYesOrNo } from './trust.ts';

export const open: Handler = async ({ args: [branch], flags, call, signal, isAtTerminal }) => {
  if ((branch === undefined) === (flags.pr === undefined))
    throw usageError('Name either a BRANCH or --pr NUMBER.', 'open');
  if (flags.pr !== undefined && !/^[#!]?[1-9]\d{0,8}$/.test(flags.pr))
    throw usageError(`--pr takes a pull request's number, not "${flags.pr}".`, 'open');
  const pr = flags.pr === undefined ? undefined : Number(flags.pr.replace(/^[#!]/, ''));
  const { name, trust } = flags;
  const params = { repoRoot: absolute(flags.repo), branch, pr, name, trust };
  const record = await call('worktrees.open', params);
  const canAsk = !trust && !flags.json && isAtTerminal() && process.stdout.isTTY;
  if (canAsk && (await call('worktrees.show', { id: record.id, size: false })).status.untrusted) {
    const facts = printableLine(
      `The code is in ${record.path}. A setup script can run any of it, with your secrets.`,
    );
    if (await askYesOrNo(facts, 'Trust it? Type yes, or no to only read it: ', signal))
      await call('worktrees.open', { ...params, trust: true });
  }
  return reportPath('Ready:', record);
};

export const push: Handler = async ({ args, flags, call }) => {
  const json = await call('worktrees.push', { id: worktreeReference(args[0]), commit: flags.commit });
  return {
    json,
    text: () => printableLine(`Pushed ${json.branch} to ${json.remote}, at ${json.commit.slice(0, 8)}.`),
  };
};
