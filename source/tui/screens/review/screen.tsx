import { Box } from 'ink';
import { useEffect } from 'react';
import { describeUnrecorded } from '../../../model/review.ts';
import { count } from '../../../model/text.ts';
import { Lines } from '../../components/lines.tsx';
import { PassingRow } from '../../components/passing-row.tsx';
import { Sides } from '../../components/sides.tsx';
import { useMouse } from '../../hooks/use-mouse.ts';
import { useKeyOf, useStore } from '../../hooks/use-store.ts';
import { WHEEL_ROWS } from '../../store/scroll.ts';
import type { Store } from '../../store/store.ts';
import type { Size } from '../../terminal/terminal.ts';
import { accent, faint, type Line, lineWidth, type Span, spansOf, strong, toned } from '../../text/line.ts';
import { clip } from '../../text/width.ts';
import { paragraph } from '../../text/wrap.ts';
import { unsentOf } from './comments.ts';
import { FileList } from './file-list.tsx';
import { followWorktree } from './follow.ts';
import { watchForNewer } from './load.ts';
import { scroll } from './moving.ts';
import { isInDiff, lastReview, type Review } from './review.ts';
import { titleOf, whyEmpty } from './scopes.ts';
import { isSearching, searchField } from './search.ts';
import { linesInView } from './viewport.ts';

const FILE_LIST_FROM = 120;
const SIDE_BY_SIDE_FROM = 124;
const MAX_LINE_HEIGHT = 8;

export function ReviewScreen(size: Size) {
  const { review } = useStore(lastReview);
  return review && <OpenReview review={review} {...size} />;
}

function OpenReview({ review, width, height }: Size & { review: Review }) {
  const store = useStore((whole) => whole);
  useEffect(() => watchForNewer(store, review), [store, review]);
  useEffect(() => followWorktree(store, review));
  const notes = notesOf(store, review, width);
  const room = height - 1 - notes.length;
  const isBeside = width >= FILE_LIST_FROM && !review.hidesFileList && review.files.length > 0;
  const listWidth = isBeside ? Math.min(44, Math.floor(width / 5)) : review.isInFileList ? width : 0;
  const diffWidth = width - listWidth - (isBeside ? 1 : 0);
  return (
    <Box flexDirection="column">
      <Title review={review} width={width} />
      <Box height={room} columnGap={1}>
        {listWidth > 0 && (
          <FileList
            files={review.files}
            current={review.row?.file}
            hasKeys={review.isInFileList}
            onPick={(file) => review.goToFile(file)}
            width={listWidth}
            height={room}
          />
        )}
        {diffWidth > 0 && <Diff review={review} width={diffWidth} height={room} />}
      </Box>
      <Lines lines={notes} width={width} />
    </Box>
  );
}

function Diff({ review, width, height }: Size & { review: Review }) {
  const unfoldHint = `  ${useKeyOf('unfold')} shows more`;
  const scopeKey = useKeyOf('next-scope');
  review.isSideBySide = review.wantsSideBySide ?? width >= SIDE_BY_SIDE_FROM;
  const { left, search, problem, diff, rows } = review;
  const look = { width, left, search, unfoldHint, maxHeight: Math.min(MAX_LINE_HEIGHT, height - 1) };
  const words = problem ?? (diff ? `${whyEmpty(review)} ${scopeKey} changes the scope.` : 'Loading…');
  const { lines, rowAt } = linesInView(review, look, height);
  const box = useMouse({
    onWheel: (direction) => scroll(review, direction * WHEEL_ROWS),
    onClick({ y }) {
      review.isInFileList = false;
      review.goTo(rowAt[y] ?? review.cursor);
    },
  });
  const why = () =>
    ['', ...paragraph(words, width - 4, problem ? 'warning' : 'faint')].map((line) => [
      '  ',
      ...spansOf(line),
    ]);
  return (
    <Box ref={box}>
      <Lines row={PassingRow} lines={rows.length > 0 ? lines : why()} width={width} height={height} />
    </Box>
  );
}

/** What is on show at the left, and how far the review has come at the right. */
function Title({ review, width }: { review: Review; width: number }) {
  const { worktree, diff, files, totals } = review;
  const sendKey = useKeyOf('send-comments');
  const changed = files.filter(isInDiff);
  const unsent = unsentOf(review).length;
  const right: Span[] = [
    toned('special', unsent > 0 ? `${sendKey} sends ${count(unsent, 'comment')}  ` : ''),
    faint(
      changed.length > 0
        ? `${changed.filter(({ isViewed }) => isViewed).length}/${changed.length} viewed `
        : '',
    ),
  ];
  const facts = [
    faint(' · '),
    accent(titleOf(review)),
    ...(diff && changed.length > 0 ? [faint(' · '), ...totals] : []),
  ];
  const name = clip(worktree.name, Math.max(8, width - 3 - lineWidth([...facts, ...right])));
  return <Sides left={[' ', strong(name), ...facts]} right={right} width={width} />;
}

/** The rows under the diff, so that nothing that is being read moves when one appears. */
function notesOf(store: Store, review: Review, width: number): Line[] {
  const key = (action: string) => store.keymap.keyOf(action);
  const field = searchField(store);
  const turn = review.turns.find(({ n }) => n === review.scope);
  const about = (turn?.label ?? turn?.prompt ?? '').slice(0, width).replace(/\s+/g, ' ');
  const unrecorded = review.diff?.unrecorded;
  const notes: (Line | false | undefined)[] = [
    turn && [faint(` ${key('earlier-turn')} ${key('later-turn')} other turns · `), about],
    unrecorded && toned('warning', ` ${describeUnrecorded(unrecorded)}`),
    review.hasNewer && toned('warning', ` There is a newer diff. ${key('reload')} shows it.`),
    isSearching(store)
      ? [accent(' / '), ...spansOf(field.lines(width - 4, 1)[0] ?? '')]
      : review.search && [
          toned('special', ` search: ${field.text}`),
          faint(`  ${key('next-hunk')} ${key('previous-hunk')} go to matches · ${key('back')} ends it`),
        ],
  ];
  return notes.filter((note): note is Line => Boolean(note));
}
