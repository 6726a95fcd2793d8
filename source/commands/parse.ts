import meow, { type AnyFlag } from 'meow';
import { CoppiceError } from '../model/errors.ts';
import { didYouMean } from '../model/nearest.ts';
import { COMMANDS, WITH_WORKTREES_PREFIX } from './catalog.ts';
import { type Command, usageError } from './command.ts';
import { FLAGS, type FlagName, type Flags } from './flags.ts';

export type Parsed =
  | { kind: 'version' }
  | { kind: 'help'; topic: string }
  | { kind: 'run'; command: Command; args: string[]; rest: string[] | undefined; flags: Flags };

export const EVERYWHERE: FlagName[] = ['json', 'help', 'gateway', 'embedded'];

export function parse(argv: readonly string[]): Parsed {
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const { words, flags } = readOptions(argv.slice(0, end));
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

const NAMES = Object.keys(FLAGS) as FlagName[];
const SHORT: Record<string, string> = { '-h': '--help', '-V': '--version' };
const takesValue = (name: FlagName) => 'value' in FLAGS[name];
/** Meow would read `--no-check` as the negation of another option. */
const keyOf = (name: FlagName) => name.replaceAll('-', '');

function readOptions(argv: string[]): { words: string[]; flags: Flags } {
  const define = (name: FlagName): AnyFlag =>
    takesValue(name) ? { type: 'string', isMultiple: true } : { type: 'boolean' };
  const tokens = unambiguous(argv);
  // Each definition costs meow time.
  const present = NAMES.filter((name) => tokens.some((token) => token.startsWith(`--${keyOf(name)}`)));
  const parsed = meow({
    importMeta: import.meta,
    pkg: { name: 'coppice' },
    argv: tokens,
    autoHelp: false,
    autoVersion: false,
    flags: Object.fromEntries(present.map((name) => [keyOf(name), define(name)])),
  });
  const given = present.flatMap((name): [FlagName, unknown][] => {
    const value: unknown = parsed.flags[keyOf(name)];
    if (!Array.isArray(value)) return value ? [[name, true]] : [];
    if (value.length > 1 && !('many' in FLAGS[name])) throw usageError(`--${name} was given more than once.`);
    return value.length === 0 ? [] : [[name, 'many' in FLAGS[name] ? value : value[0]]];
  });
  return { words: parsed.input, flags: Object.fromEntries(given) };
}

/** Meow exits by itself on an unknown option, and guesses at text such as "false", "- a list" or a quoted value. */
function unambiguous(argv: string[]): string[] {
  const options: string[] = [];
  const words: string[] = [];
  const tokens = argv.values();
  for (const token of tokens) {
    const [, option, inline] = /^(-[^\s=]+)(?:=(.*))?$/s.exec(token) ?? [];
    const name = NAMES.find((known) => `--${known}` === (SHORT[option ?? ''] ?? option));
    if (option === undefined) {
      words.push(token);
    } else if (!name) {
      const hint = didYouMean(
        option,
        NAMES.map((known) => `--${known}`),
      );
      throw new CoppiceError('usage', `Unknown option ${option}.`, hint ?? 'See "coppice --help".');
    } else if (takesValue(name)) {
      const value = inline ?? valueAfter(name, tokens.next().value);
      options.push(...(value.startsWith('-') ? [`--${keyOf(name)}=${value}`] : [`--${keyOf(name)}`, value]));
    } else {
      if (inline !== undefined) throw usageError(`--${name} takes no value.`);
      options.push(`--${keyOf(name)}`);
    }
  }
  return [...options, '--', ...words];
}

function valueAfter(name: FlagName, next: string | undefined): string {
  if (next !== undefined && !/^--[a-z-]+(=|$)/.test(next)) return next;
  throw usageError(`--${name} needs a value.`);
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
  { name, args: wanted = [], flags: allowed = [] }: Command,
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
  if (missing) throw usageError(`"${title}" needs ${missing}.`, name);
  if (args.length > wanted.length)
    throw usageError(`"${title}" did not expect "${args[wanted.length]}". Quote text that has spaces.`, name);
}
