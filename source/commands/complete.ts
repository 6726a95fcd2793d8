import { cardPriority, cardStatus } from '../model/card.ts';
import { isLive } from '../model/entry.ts';
import { SCOPES } from '../model/scopes.ts';
import { permissionLevel } from '../model/session.ts';
import { printableLine } from '../model/text.ts';
import { ownerKind } from '../model/worktree.ts';
import { absolute } from './arguments.ts';
import { COMMANDS, WITH_WORKTREES_PREFIX } from './catalog.ts';
import type { Handler, Invocation } from './command.ts';
import { FLAGS, type FlagName } from './flags.ts';
import { EVERYWHERE, subcommandsOf } from './parse.ts';
import { SHELLS } from './shell-init.ts';

const FOLDERS = ':folders';

export const complete: Handler = async (invocation) => {
  const typed = invocation.rest ?? [];
  const current = typed.at(-1) ?? '';
  const all = await candidatesFor(invocation, typed.slice(0, -1), current).catch(() => []);
  const candidates = [...new Set(all)].filter((word) => word === FOLDERS || word.startsWith(current));
  return {
    json: { candidates },
    text: () => candidates.filter((word) => word === printableLine(word)).join('\n'),
  };
};

async function candidatesFor(
  invocation: Invocation,
  before: string[],
  current: string,
): Promise<readonly string[]> {
  if (before.includes('--')) return [];
  const placeholderOf = (word = '') => {
    const flag =
      word.startsWith('--') && Object.hasOwn(FLAGS, word.slice(2))
        ? FLAGS[word.slice(2) as FlagName]
        : undefined;
    return flag && 'value' in flag ? flag.value : undefined;
  };
  const awaited = placeholderOf(before.at(-1));
  if (awaited) return valuesOf(invocation, awaited === 'ID' ? 'AGENT' : awaited, '');

  const words = before.filter((word, index) => !word.startsWith('-') && !placeholderOf(before[index - 1]));
  const prefixed = words[0] === 'worktrees' && words.shift();
  const command = [words.slice(0, 2).join(' '), words[0]]
    .map((name) => COMMANDS.find((known) => known.name === name))
    .find(Boolean);
  if (current.startsWith('-')) return [...(command?.flags ?? []), ...EVERYWHERE].map((flag) => `--${flag}`);
  if (words.length === 0 && prefixed) return WITH_WORKTREES_PREFIX;
  if (words.length === 0)
    return COMMANDS.filter(({ name, hidden }) => name && !hidden).map(({ name }) => name.split(' ')[0] ?? '');
  const subcommands = words.length === 1 ? subcommandsOf(words[0] ?? '') : [];
  if (!command || subcommands.length > 0) return subcommands;
  const argument = command.args?.[words.length - command.name.split(' ').length] ?? '';
  return valuesOf(invocation, argument.replace(/[[\]]/g, ''), command.name);
}

/** `kind` is the placeholder that help shows. */
async function valuesOf({ call }: Invocation, kind: string, command: string): Promise<readonly string[]> {
  switch (kind) {
    case 'ID': {
      const wantsLive = ['restore', 'purge'].includes(command)
        ? false
        : ['show', 'diff', 'undo'].includes(command)
          ? undefined
          : true;
      const { worktrees } = await call('worktrees.list', {});
      return worktrees
        .filter((record) => (wantsLive ?? isLive(record)) === isLive(record))
        .map(({ name }) => name);
    }
    case 'REF':
    case 'BRANCH':
      return (await call('worktrees.branches', { repoRoot: absolute() })).branches.map(({ name }) => name);
    case 'AGENT':
      return (await call('agents.available', {})).agents
        .filter(({ problem }) => !problem)
        .map(({ id }) => id);
    case 'KEY':
      return (await call('sessions.list', {})).sessions.map(
        ({ worktree, sessionId }) => worktree?.path.split('/').at(-1) ?? sessionId,
      );
    case 'CARD':
      return (await call('workboard.cards.list', {})).cards.map(({ id }) => id);
    default:
      return FIXED[kind] ?? [];
  }
}

const FIXED: Record<string, readonly string[]> = {
  REPO: [FOLDERS],
  PATH: [FOLDERS],
  KIND: ownerKind.options,
  P: cardPriority.options,
  STATUS: cardStatus.options.filter((status) => status !== 'running'),
  SCOPE: SCOPES,
  LEVEL: permissionLevel.options,
  OPTION: ['allow', 'deny'],
  SHELL: SHELLS,
};
