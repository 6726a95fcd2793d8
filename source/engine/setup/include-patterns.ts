import ignore from 'ignore';
import { type RawPath, toRaw } from '../../system/raw-path.ts';

/** The patterns of a `.worktreeinclude`, and what each says about where a match could lie. */
export type IncludePatterns = {
  /** A folder ends with a slash. */
  matches(path: RawPath): boolean;
  reaches: Reach[];
};

export type Reach = {
  /** Whether something under `folder` could match. */
  mayEnter(folder: RawPath): boolean;
  /** Whether the pattern spells this folder out, rather than reaching it by a wildcard. */
  names(folder: RawPath): boolean;
};

export function parseIncludePatterns(text: string, ignorecase: boolean): IncludePatterns {
  const matcher = (patterns: string[]) => ignore({ ignorecase, allowRelativePaths: true }).add(patterns);
  const lines = toRaw(text).split(/\r?\n/);
  const all = matcher(lines);
  const reaches = lines
    .map((line) => line.replace(/(?<!\\) +$/, ''))
    .filter((line) => /^[^#!]/.test(line))
    .map((line): Reach => {
      const segments = line.split('/').filter(Boolean);
      const anchored = line.slice(0, -1).includes('/');
      const steps = segments.map((segment) => matcher([`/${segment}`]));
      const fits = (step: number, name: string) => steps[step]?.ignores(name) ?? false;
      const anyDepth = anchored ? segments.indexOf('**') : 0;
      const fixed = anyDepth < 0 ? segments.length : anyDepth;
      return {
        mayEnter: (folder) => folder.split('/', fixed).every((name, step) => fits(step, name)),
        names: (folder) => {
          const name = folder.slice(folder.lastIndexOf('/') + 1);
          return segments.some((segment, step) => !/[*?]/.test(segment) && fits(step, name));
        },
      };
    });
  return { matches: (file) => all.ignores(file), reaches };
}
