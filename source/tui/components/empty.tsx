import { Box } from 'ink';
import type { ListName } from '../data/lists.ts';
import { useKeyOf, useLists, useStore, useView } from '../hooks/use-store.ts';
import type { Store } from '../store/store.ts';
import type { Size } from '../terminal/terminal.ts';
import { strong } from '../text/line.ts';
import { paragraph } from '../text/wrap.ts';
import { Lines } from './lines.tsx';

type Props = Size & { list: ListName; advice(store: Store): string[] };

/** A screen with no rows: why that is, and what to do next. */
export function Empty({ list, advice, width, height }: Props) {
  const lists = useLists();
  const filter = useView().filter.text;
  const backKey = useKeyOf('back');
  const advised = useStore(advice);
  const failure = lists.failures.get(list);
  const obstacle = lists.obstacle(list);
  const [title = '', ...rest] =
    (failure && ['This list cannot be read.', failure.message, failure.hint ?? '']) ||
    (obstacle && ['This list is not available.', obstacle]) ||
    (filter && [`Nothing matches "${filter}".`, `Press ${backKey} to clear the filter.`]) ||
    advised;
  const lines = [strong(title), ...rest.flatMap((text) => ['', ...paragraph(text, Math.min(72, width - 6))])];
  return (
    <Box paddingTop={1} paddingLeft={3}>
      <Lines lines={lines} width={width - 3} height={height - 1} />
    </Box>
  );
}
