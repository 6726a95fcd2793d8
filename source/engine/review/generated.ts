import { attributeValues } from '../../git/conversion.ts';
import type { FilePatch } from '../../git/file-patches.ts';
import { type Entry, isLive } from '../../model/entry.ts';
import type { RawPath } from '../../system/raw-path.ts';
import { faultOf, gitIn } from '../core/checkout.ts';
import type { Context } from '../core/context.ts';

const LOCKFILE =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|packages\.lock\.json|pnpm-lock\.yaml|go\.sum|Package\.resolved|[^/]+\.lock(b|file|\.hcl)?)$/;
const BUILT = /\.(min\.(js|css)|(js|css)\.map|pb\.(go|cc|h))$|_pb2\.pyi?$/;
const FIRST_LINES = /^@@ \S+ \+1\b.*\n((?:.*\n){1,5})/m;
const MARK = /^[+ ]\W*(@generated\b|Code generated .* DO NOT EDIT)/m;

/** Lockfiles and what a tool wrote: by the `linguist-generated` attribute, else by name or a mark at the top. */
export async function findGenerated(
  context: Context,
  entry: Entry,
  files: FilePatch[],
): Promise<Set<RawPath>> {
  const paths = files.map(({ path }) => path);
  const declared =
    isLive(entry) && !faultOf(entry)
      ? await attributeValues(gitIn(context, entry).withoutHooks(), 'linguist-generated', paths)
      : undefined;
  const isGenerated = ({ path, patch = '' }: FilePatch) => {
    const value = declared?.get(path);
    if (value !== undefined) return value !== 'false';
    return (
      LOCKFILE.test(path) || BUILT.test(path) || MARK.test(FIRST_LINES.exec(patch.slice(0, 2000))?.[1] ?? '')
    );
  };
  return new Set(files.filter(isGenerated).map(({ path }) => path));
}
