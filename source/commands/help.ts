import { COMMANDS, SECTIONS, WITH_WORKTREES_PREFIX } from './catalog.ts';
import type { Command } from './command.ts';
import { FLAGS, type FlagName } from './flags.ts';

const WIDTH = 80;
const EVERYDAY = ['', 'new', 'attach', 'review', 'rewind', 'merge', 'pr create', 'remove', 'undo'];

/** `topic` is a command, a group such as "session", or empty. */
export function helpOn(topic: string): string {
  if (topic === '') return overview();
  const inGroup = ({ name }: Command) =>
    name.startsWith(`${topic} `) || (topic === 'worktrees' && WITH_WORKTREES_PREFIX.includes(name));
  const command = COMMANDS.find(({ name }) => name === topic);
  const related = COMMANDS.filter(inGroup);
  return [command && describe(command), related.length > 0 && `Commands:\n${summaries(related)}`]
    .filter(Boolean)
    .join('\n\n');
}

export function usageOf({ name, args = [], flags = [], takesCommand }: Command): string {
  const options = flags.map((flag) => `[${spell(flag)}]`);
  const words = takesCommand
    ? [...options, `(${args.join(' ').replace(/[[\]]/g, '')} | -- COMMAND...)`]
    : [...args, ...options];
  return ['coppice', name, ...words].filter(Boolean).join(' ');
}

export function spell(name: FlagName): string {
  const flag = FLAGS[name];
  return 'value' in flag ? `--${name} ${flag.value}` : `--${name}`;
}

function overview(): string {
  return [
    'Coppice gives each coding-agent task its own git worktree, and never loses work.',
    'Usage: coppice [COMMAND] [OPTIONS]',
    `Every day:\n${summaries(EVERYDAY.flatMap((name) => COMMANDS.filter((command) => command.name === name)))}`,
    ...Object.entries(SECTIONS)
      .filter(([title]) => title !== 'Screen')
      .map(([title, commands]) => `${title}:\n${summaries(commands)}`),
    `Options:\n${options(['json', 'gateway', 'embedded', 'help', 'version'])}`,
    'ID is an id or its start, a name, a branch or a path.\nExit codes: 0 done, 1 failed, 2 wrong usage, 3 work kept for a person.',
    'Example:\n  coppice new "fix the login redirect"',
  ].join('\n\n');
}

function describe(command: Command): string {
  const { summary, flags = [], example } = command;
  return [
    fill('', `${summary}.`.split(' ')),
    fill('Usage: ', usageOf(command).split(/ (?=[[(])/)),
    `Options:\n${options([...flags, 'json'])}`,
    `Example:\n  ${example}`,
  ].join('\n\n');
}

const summaries = (commands: Command[]) =>
  twoColumns(
    commands.filter(({ hidden }) => !hidden).map(({ name, summary }) => [name || '(none)', summary]),
  );
const options = (names: FlagName[]) => twoColumns(names.map((name) => [spell(name), FLAGS[name].about]));

function twoColumns(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => fill(`  ${left.padEnd(width)}  `, right.split(' '))).join('\n');
}

/** Breaks between `words`, since a terminal would break inside one. Later lines are indented as far as `lead`. */
function fill(lead: string, words: string[]): string {
  const lines: string[] = [];
  for (const word of words) {
    const last = lines.at(-1);
    if (last !== undefined && lead.length + last.length + word.length < WIDTH)
      lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lead + lines.join(`\n${' '.repeat(lead.length)}`);
}
