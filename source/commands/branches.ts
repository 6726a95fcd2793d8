import { count, printableLine } from '../model/text.ts';
import { absolute, worktreeReference } from './arguments.ts';
import { EXIT, type Handler, usageError } from './command.ts';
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

export const sync: Handler = async ({ args, flags, call }) => {
  if (flags.rebase && flags.merge) throw usageError('--rebase and --merge exclude each other.', 'sync');
  const { id, name } = await call('worktrees.get', { id: worktreeReference(args[0]), live: true });
  const json = await call('worktrees.sync', { id, by: flags.rebase ? 'rebase' : flags.merge && 'merge' });
  const { outcome, onto, by, conflicts = [] } = json;
  const text = {
    updated: [`Brought ${name} up to ${onto}, by ${by}. "coppice undo ${name}" takes that back.`],
    'up-to-date': [`${name} is up to date with ${onto}.`],
    conflicts: [
      `${name} conflicts with ${onto} in ${count(conflicts.length, 'file')}; nothing has changed:`,
      ...indented(conflicts),
      `In the worktree, commit and run "git merge ${onto}". In the UI, its agent can do that.`,
    ],
  }[outcome];
  return { json, text: () => text.map(printableLine).join('\n'), exitCode: exitCodeOf(json) };
};

export const apply: Handler = async ({ args, call }) => {
  const { id, name } = await call('worktrees.get', { id: worktreeReference(args[0]), live: true });
  const json = await call('worktrees.apply', { id });
  const { outcome, path, files = [], conflicts = [] } = json;
  const text = {
    applied: [
      `Applied ${name} to ${path}, uncommitted. "coppice undo" takes it out again.`,
      ...indented(files),
    ],
    'nothing-to-apply': [`${name} has no work that ${path} lacks.`],
    conflicts: [
      `${name} conflicts with ${path} in ${count(conflicts.length, 'file')}; nothing was applied:`,
      ...indented(conflicts),
      `Take back your own edits to those, or run "coppice sync ${name}" if they are committed.`,
    ],
  }[outcome];
  return { json, text: () => text.map(printableLine).join('\n'), exitCode: exitCodeOf(json) };
};

const indented = (paths: string[]) => paths.map((path) => `  ${path}`);
const exitCodeOf = ({ outcome }: { outcome: string }) => (outcome === 'conflicts' ? EXIT.kept : EXIT.done);
