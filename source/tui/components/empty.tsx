import { Box } from 'ink';
import type { ListName } from '../data/lists.ts';
import { useLists, useView } from '../hooks/use-store.ts';
import type { Size } from '../terminal/terminal.ts';
import { strong } from '../text/line.ts';
import { paragraph } from '../text/wrap.ts';
import { Lines } from './lines.tsx';

/** A screen with no rows: why that is, and what to do next. */
export function Empty({ list, advice, width, height }: Size & { list: ListName; advice: string[] }) {
  const lists = useLists();
  const filter = useView().filter.text;
  const failure = lists.failures.get(list);
  const obstacle = lists.obstacle(list);
  const [title = '', ...rest] =
    (failure && ['This list cannot be read.', failure.message, failure.hint ?? '']) ||
    (obstacle && ['This list is not available.', obstacle]) ||
    (filter && [`Nothing matches "${filter}".`, 'Press esc to clear the filter.']) ||
    advice;
  const lines = [strong(title), ...rest.flatMap((text) => ['', ...paragraph(text, Math.min(72, width - 6))])];
  return (
    <Box paddingTop={1} paddingLeft={3}>
      <Lines lines={lines} width={width - 3} height={height - 1} />
    </Box>
  );
}
