import meow, { type AnyFlag } from 'meow';
import { CoppiceError } from '../model/errors.ts';
import { didYouMean } from '../model/nearest.ts';
import { usageError } from './command.ts';
import { FLAGS, type FlagName, type Flags } from './flags.ts';

const NAMES = Object.keys(FLAGS) as FlagName[];
const SHORT: Partial<Record<FlagName, string>> = { help: 'h', version: 'V' };

/** The options and the other words of a command line that has no `--`. `hint` is for an unknown option. */
export function readOptions(
  argv: string[],
  hint = 'See "coppice --help".',
): { words: string[]; flags: Flags } {
  const { names, options, words } = separate(argv, hint);
  const parsed = meow({
    importMeta: import.meta,
    pkg: { name: 'coppice' },
    argv: [...options, '--', ...words],
    autoHelp: false,
    autoVersion: false,
    // Each definition costs start-up time, so meow gets those in use.
    flags: Object.fromEntries(names.map((name) => [keyOf(name), define(name)])),
  });
  const given = names.map((name) => {
    const value: unknown = parsed.flags[keyOf(name)];
    if (!Array.isArray(value)) return [name, value === !isNegation(name)];
    if ('many' in FLAGS[name]) return [name, value];
    if (value.length > 1) throw usageError(`--${name} was given more than once.`);
    return [name, value[0]];
  });
  return { words: parsed.input, flags: Object.fromEntries(given) };
}

const takesValue = (name: FlagName) => 'value' in FLAGS[name];
const isNegation = (name: FlagName) => name.startsWith('no-');

/** To meow, `--base-ref` sets `baseRef`, and `--no-check` turns `check` off. */
const keyOf = (name: FlagName) =>
  name.replace(/^no-/, '').replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());

const define = (name: FlagName): AnyFlag =>
  takesValue(name) ? { type: 'string', isMultiple: true } : { type: 'boolean', shortFlag: SHORT[name] };

/**
 * Meow exits by itself on an unknown option, which would bypass --json. It also guesses at text: "false" after
 * a switch, "- a list", quotes after "=". So mistakes are refused here, and text is put where it stays text.
 */
function separate(argv: string[], hint: string) {
  const used = new Set<FlagName>();
  const options: string[] = [];
  const words: string[] = [];
  const tokens = argv.values();
  for (const token of tokens) {
    const [, option, inline] = /^(-[^\s=]+)(?:=(.*))?$/s.exec(token) ?? [];
    if (option === undefined) {
      words.push(token);
      continue;
    }
    const name = nameOf(option, hint);
    used.add(name);
    if (takesValue(name)) {
      const value = inline ?? valueAfter(name, tokens.next().value);
      options.push(...(value.startsWith('-') ? [`${option}=${value}`] : [option, value]));
    } else {
      if (inline !== undefined) throw usageError(`--${name} takes no value.`);
      options.push(option);
    }
  }
  return { names: NAMES.filter((name) => used.has(name)), options, words };
}

function nameOf(option: string, hint: string): FlagName {
  const name = NAMES.find((known) => option === `--${known}` || option.slice(1) === SHORT[known]);
  if (name) return name;
  const nearest = didYouMean(
    option,
    NAMES.map((known) => `--${known}`),
  );
  throw new CoppiceError('usage', `Unknown option ${option}.`, nearest ?? hint);
}

function valueAfter(name: FlagName, next: string | undefined): string {
  if (next !== undefined && !/^--[a-z-]+(=|$)/.test(next)) return next;
  throw usageError(`--${name} needs a value.`);
}
