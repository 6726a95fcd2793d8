import { CoppiceError } from '../model/errors.ts';
import { didYouMean } from '../model/nearest.ts';
import { COMMANDS, WITH_WORKTREES_PREFIX } from './catalog.ts';
import { type Command, usageError } from './command.ts';
import type { FlagName, Flags } from './flags.ts';
import { readOptions } from './options.ts';

export type Parsed =
  | { kind: 'version' }
  | { kind: 'help'; topic: string }
  | { kind: 'run'; command: Command; args: string[]; rest: string[] | undefined; flags: Flags };

export const EVERYWHERE: FlagName[] = ['json', 'help', 'gateway', 'embedded'];
/** Their ID is not that of a worktree that one can be in. */
const NEVER_HERE = ['restore', 'purge', 'token revoke'];

export function parse(argv: readonly string[]): Parsed {
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const { words, flags } = readOptions(
    argv.slice(0, end),
    end === argv.length ? dashesHint(argv[0]) : undefined,
  );
  if (flags.version) return { kind: 'version' };
  const wantsHelp = flags.help || words[0] === 'help';
  if (words[0] === 'help') words.shift();
  if (words[0] === 'worktrees' && WITH_WORKTREES_PREFIX.includes(words[1] ?? '')) words.shift();
  const [first = '', second] = words;
  const command = [`${first} ${second}`, first]
    .map((name) => COMMANDS.find((known) => known.name === name))
    .find(Boolean);
  const group = first === 'worktrees' ? WITH_WORKTREES_PREFIX : subcommandsOf(first);
  if (wantsHelp && (command || group.length > 0)) return { kind: 'help', topic: command?.name ?? first };
  if (!command || (command.name === first && second !== undefined && !command.args && group.length > 0))
    throw unknownCommand(first, second, group);

  const after = end < argv.length ? argv.slice(end + 1) : undefined;
  const args = [
    ...words.slice(command.name.split(' ').length),
    ...(command.takesCommand ? [] : (after ?? [])),
  ];
  checkUsage(command, args, flags);
  return { kind: 'run', command, args, rest: command.takesCommand ? after : undefined, flags };
}

/** The words of another command, given with no `--`, are mistaken for ours. */
function dashesHint(name: string | undefined): string | undefined {
  const command = COMMANDS.find((known) => known.name === name);
  return command?.takesCommand ? `A command goes after "--". See "coppice ${name} --help".` : undefined;
}

export function subcommandsOf(word: string): string[] {
  return COMMANDS.filter(({ name, hidden }) => !hidden && name.startsWith(`${word} `)).map(({ name }) =>
    name.slice(word.length + 1),
  );
}

function unknownCommand(first: string, second: string | undefined, group: string[]): CoppiceError {
  if (group.length === 0) {
    const hint = didYouMean(
      first,
      new Set(COMMANDS.map(({ name }) => name.split(' ')[0] ?? '').filter(Boolean)),
    );
    return new CoppiceError('usage', `Unknown command "${first}".`, hint ?? 'See "coppice --help".');
  }
  const message =
    second === undefined ? `"${first}" needs a further word.` : `Unknown command "${first} ${second}".`;
  return new CoppiceError(
    'usage',
    message,
    didYouMean(second ?? '', group) ?? `Use one of: ${group.join(', ')}.`,
  );
}

function checkUsage(
  { name, args: wanted = [], flags: allowed = [], takesCommand }: Command,
  args: string[],
  flags: Flags,
): void {
  const title = `coppice ${name}`.trim();
  const stray = (Object.keys(flags) as FlagName[]).find(
    (flag) => !allowed.includes(flag) && !EVERYWHERE.includes(flag),
  );
  if (stray) throw usageError(`"${title}" has no option --${stray}.`, name);
  if (flags.gateway !== undefined && flags.embedded)
    throw usageError('--gateway and --embedded exclude each other.', name);
  const missing = wanted.slice(args.length).find((arg) => !arg.startsWith('['));
  if (missing === 'ID' && !NEVER_HERE.includes(name))
    throw new CoppiceError(
      'usage',
      `"${title}" needs ID.`,
      `Give a name from "coppice list", or "." for the worktree that you are in. See "${title} --help".`,
    );
  if (missing) throw usageError(`"${title}" needs ${missing}.`, name);
  if (args.length <= wanted.length) return;
  const advice = takesCommand ? 'Put a command after "--", and quote' : 'Quote';
  throw usageError(
    `"${title}" did not expect "${args[wanted.length]}". ${advice} text that has spaces.`,
    name,
  );
}
