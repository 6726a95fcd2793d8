import fs from 'node:fs';
import { SourceMap } from 'node:module';

/** A frame in a bundle: its indent and function, then the file, line and column. */
const FRAME = /^( +at (?:async )?(?:.*? \()?)(\/.*\.js):(\d+):(\d+)(\)?)$/gm;

const maps = new Map<string, SourceMap | undefined>();

/**
 * An error's stack and those of its causes, in source lines (`source/git/git.ts:12:3`).
 * The source map is read only here, since Node's --enable-source-maps would read it at every start.
 */
export function sourceStack(error: unknown): string {
  const chain = new Set([error]);
  for (const link of chain) if (link instanceof Error && link.cause !== undefined) chain.add(link.cause);
  return [...chain]
    .map((link) => (link instanceof Error && link.stack ? inSourceLines(link.stack) : String(link)))
    .join('\nCaused by: ');
}

function inSourceLines(stack: string): string {
  return stack.replace(FRAME, (frame, before: string, file: string, line, column, after: string) => {
    const entry = mapOf(file)?.findEntry(Number(line) - 1, Number(column) - 1);
    if (!entry || !('originalSource' in entry)) return frame;
    const source = entry.originalSource.replace(/^(\.\.\/)+/, '');
    return `${before}${source}:${entry.originalLine + 1}:${entry.originalColumn + 1}${after}`;
  });
}

function mapOf(file: string): SourceMap | undefined {
  if (!maps.has(file)) {
    try {
      maps.set(file, new SourceMap(JSON.parse(fs.readFileSync(`${file}.map`, 'utf8'))));
    } catch {
      // Without a map, the frame as it stands is still worth reporting.
      maps.set(file, undefined);
    }
  }
  return maps.get(file);
}
