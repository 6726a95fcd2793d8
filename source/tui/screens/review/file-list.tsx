import { Box } from 'ink';
import { useMemo, useRef } from 'react';
import { Lines } from '../../components/lines.tsx';
import { CHANGE_MARKS, countsOf } from '../../diff/describe.ts';
import type { FileView } from '../../diff/file-view.ts';
import { endOf } from '../../diff/paint.ts';
import { useMouse } from '../../hooks/use-mouse.ts';
import { clamp } from '../../store/cursor.ts';
import type { Size } from '../../terminal/terminal.ts';
import { faint, type Line, lineWidth, pad, toned } from '../../text/line.ts';
import { isInDiff } from './review.ts';

type Props = Size & {
  files: readonly FileView[];
  current: FileView | undefined;
  hasKeys: boolean;
  onPick(file: FileView | undefined): void;
};

/** The files under their folders, each with its counts and marks. */
export function FileList({ files, current, hasKeys, onPick, width, height }: Props) {
  const entries = useMemo(() => withFolders(files), [files]);
  const top = useRef(0);
  const at = current ? entries.indexOf(current) : 0;
  top.current = clamp(clamp(top.current, at + 3 - height, at - 2), 0, Math.max(0, entries.length - height));
  const lineOf = (entry: FileView | string): Line => {
    if (typeof entry === 'string') return faint(` ${endOf(entry, width - 1)}`);
    const { diff, isViewed, comments } = entry;
    const facts = [toned('special', comments.length > 0 ? ` *${comments.length}` : ''), ...countsOf(diff)];
    const name = pad(diff.path.slice(folderOf(entry).length), width - 4 - lineWidth(facts));
    const tone = entry === current ? (hasKeys ? 'chosen' : 'strong') : isViewed ? 'faint' : undefined;
    const change = diff.conflicted ? toned('bad', '!') : isInDiff(entry) ? CHANGE_MARKS[diff.change] : ' ';
    const mark = toned('accent', entry !== current ? '  ' : hasKeys ? '❯ ' : '> ');
    return [mark, isViewed ? toned('good', '✓') : change, ' ', toned(tone, name), ...facts];
  };
  const shown = entries.slice(top.current, top.current + height);
  const box = useMouse({
    onClick: ({ y }) => onPick(shown.slice(y).find((entry) => typeof entry !== 'string')),
    onWheel: (direction) => onPick(current && files[files.indexOf(current) + direction]),
  });
  return (
    <Box ref={box}>
      <Lines lines={shown.map(lineOf)} width={width} height={height} />
    </Box>
  );
}

const folderOf = ({ diff: { path } }: FileView) => path.slice(0, path.lastIndexOf('/') + 1);

function withFolders(files: readonly FileView[]): (FileView | string)[] {
  return files.flatMap((file, index) => {
    const previous = files[index - 1];
    return folderOf(file) === (previous ? folderOf(previous) : '') ? [file] : [folderOf(file) || './', file];
  });
}
