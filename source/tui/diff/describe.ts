import type { FileDiff } from '../../model/review.ts';
import { count, formatSize } from '../../model/text.ts';
import { type Span, toned } from '../text/line.ts';

const KINDS: Record<string, string> = {
  100644: 'a plain file',
  100755: 'an executable file',
  120000: 'a symbolic link',
  160000: 'a submodule',
};

export const CHANGE_MARKS = {
  added: toned('good', 'A'),
  modified: toned('warning', 'M'),
  deleted: toned('bad', 'D'),
  renamed: toned('accent', 'R'),
};

export function countsOf({ added, deleted }: Pick<FileDiff, 'added' | 'deleted'>): Span[] {
  return [
    added > 0 ? toned('good', ` +${added}`) : [],
    deleted > 0 ? toned('bad', ` -${deleted}`) : [],
  ].flat();
}

/** "3 files +12 -4". */
export function totalsOf(files: readonly FileDiff[]): Span[] {
  const sum = (side: 'added' | 'deleted') => files.reduce((total, file) => total + file[side], 0);
  return [count(files.length, 'file'), ...countsOf({ added: sum('added'), deleted: sum('deleted') })];
}

/** Files with lines to read come first, so that the first screen shows some. */
export function inReadingOrder(files: readonly FileDiff[]): FileDiff[] {
  const rank = (file: FileDiff) =>
    file.generated ? 2 : file.hunks.length > 0 || file.withheld === 'unloaded' ? 0 : 1;
  const folderOf = ({ path }: FileDiff) => path.slice(0, path.lastIndexOf('/') + 1);
  return files
    .map((file) => ({ file, key: `${rank(file)}${folderOf(file)}\0${file.path}` }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ file }) => file);
}

/** What its lines do not show. */
export function factsOf(file: FileDiff): string[] {
  const { oldPath, oldMode, mode, withheld, sizeBytes, hunks } = file;
  const size = sizeBytes === undefined ? '' : `, ${formatSize(sizeBytes)}`;
  const isEmpty = hunks.length === 0 && !withheld;
  const special = oldMode === mode && mode === '100755' ? undefined : (mode ?? oldMode);
  return [
    file.conflicted && 'In conflict: a merge or rebase is under way',
    oldPath !== undefined && `Renamed from ${oldPath}${isEmpty ? ', with no change to its lines' : ''}`,
    oldMode && mode && oldMode !== mode
      ? `Was ${KINDS[oldMode]}, and is now ${KINDS[mode]}`
      : special && special !== '100644' && `It ${mode ? 'is' : 'was'} ${KINDS[special]}`,
    isEmpty && !oldMode !== !mode && `It ${mode ? 'is' : 'was'} empty`,
    isEmpty && !oldMode && !mode && 'It has no change here, but a comment that is not sent',
    withheld === 'binary' && `A binary file${size}`,
    withheld === 'too-large' && (hunks.length > 0 ? 'Too long to show whole' : `Too large to show${size}`),
    withheld === 'unloaded' && size && `A large file${size}`,
    withheld === 'repository' && 'A git repository of its own, whose files are no part of this work',
    file.notUtf8 && 'Not UTF-8: \ufffd stands for the bytes that cannot be shown',
    gainsCarriageReturns(file) && 'Its new lines end in CRLF',
  ].filter((fact) => typeof fact === 'string' && fact !== '') as string[];
}

function gainsCarriageReturns({ hunks: [hunk] }: FileDiff): boolean {
  const lines = hunk?.lines.slice(0, 100) ?? [];
  const has = (kind: string) => lines.some((line) => line.kind === kind && line.text.endsWith('\r'));
  return has('added') && !has('context') && !has('deleted');
}
