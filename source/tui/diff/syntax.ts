import { createRequire } from 'node:module';
import type { Grammar, TokenStream } from 'prismjs';
import type { Tone } from '../theme.ts';
import type { Piece } from './pieces.ts';

type Prism = typeof import('prismjs');

/** Prism knows most languages by their files' endings. These are the rest. */
const LANGUAGES: Record<string, string> = {
  ...{
    mjs: 'js',
    cjs: 'js',
    mts: 'ts',
    cts: 'ts',
    jsonc: 'json',
    jsonl: 'json',
    vue: 'html',
    svelte: 'html',
  },
  ...{ h: 'c', cc: 'cpp', cxx: 'cpp', hpp: 'cpp', m: 'objc', rs: 'rust', pyi: 'py', pl: 'perl', ml: 'ocaml' },
  ...{
    ex: 'elixir',
    exs: 'elixir',
    erl: 'erlang',
    clj: 'clojure',
    jl: 'julia',
    tf: 'hcl',
    proto: 'protobuf',
  },
  ...{ zsh: 'sh', ps1: 'powershell', mk: 'makefile', gemfile: 'rb', rakefile: 'rb', htm: 'html', mdx: 'md' },
};

const TOKENS: Partial<Record<Tone, string[]>> = {
  faint: ['comment', 'prolog', 'doctype'],
  keyword: ['keyword', 'atrule', 'tag', 'important', 'title'],
  literal: ['string', 'char', 'template-string', 'attr-value', 'regex', 'code-snippet'],
  accent: ['number', 'boolean', 'constant', 'builtin', 'class-name', 'symbol', 'attr-name', 'url'],
  callable: ['function', 'selector', 'property', 'key', 'macro', 'decorator'],
};
const TONES = new Map(
  Object.entries(TOKENS).flatMap(([tone, types]) => types.map((type) => [type, tone as Tone] as const)),
);

/** Some grammars take long over a long line, and nobody reads a minified one by its colours. */
const MAX_COLOURED_LENGTH = 400;

let loaded: { prism: Prism; load(name: string): void; names: Map<string, string> } | undefined;

/** Each line in its colours. The lines follow each other in the file, but may begin anywhere in it. */
export function highlight(path: string, lines: readonly string[]): Piece[][] {
  const grammar = grammarFor(path);
  if (!grammar) return lines.map((text) => [{ text }]);
  const isLong = (line: string) => line.length > MAX_COLOURED_LENGTH;
  const opener = /^\s+\*( |\/|$)/.test(lines[0] ?? '') && !/\.(md|mdx|markdown)$/i.test(path) ? '/*\n' : '';
  const source = opener + lines.map((line) => (isLong(line) ? '' : line)).join('\n');
  const rows: Piece[][] = [[]];
  const walk = (stream: TokenStream, tone?: Tone): void => {
    if (Array.isArray(stream)) for (const token of stream) walk(token, tone);
    else if (typeof stream !== 'string')
      walk(stream.content, stream.type === 'interpolation' ? undefined : (TONES.get(stream.type) ?? tone));
    else
      stream.split('\n').forEach((text, index) => {
        if (index > 0) rows.push([]);
        if (text) rows.at(-1)?.push({ text, tone });
      });
  };
  walk(prism().prism.tokenize(source, grammar));
  return lines.map((text, index) => (isLong(text) ? [{ text }] : (rows[index + (opener ? 1 : 0)] ?? [])));
}

function grammarFor(path: string): Grammar | undefined {
  const { prism: highlighter, load, names } = prism();
  const ending = /[^./]*$/.exec(path)?.[0].toLowerCase() ?? '';
  const name = names.get(Object.hasOwn(LANGUAGES, ending) ? (LANGUAGES[ending] ?? '') : ending);
  if (name && !highlighter.languages[name]) load(name);
  return name ? highlighter.languages[name] : undefined;
}

/** Read from its package, not bundled, so that each of its 300 grammars costs nothing until a file needs it. */
export function prism() {
  if (loaded) return loaded;
  const require = createRequire(import.meta.url);
  const known: Record<string, { alias?: string | string[] }> = require('prismjs/components.js').languages;
  const names = Object.entries(known)
    .filter(([name]) => name !== 'meta')
    .flatMap(([name, { alias = [] }]) => [name, alias].flat().map((word) => [word, name] as const));
  loaded = { prism: require('prismjs'), load: require('prismjs/components/index.js'), names: new Map(names) };
  return loaded;
}
