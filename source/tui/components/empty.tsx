import type { ListName } from '../data/lists.ts';
import { strong } from '../text/line.ts';
import { paragraph } from '../text/wrap.ts';
import type { Size, Ui } from '../ui.ts';
import { Lines } from './lines.tsx';

export type ScreenProps = Size & { ui: Ui };

/** A screen with no rows: why that is, and what to do next. */
export function Empty({
  ui,
  list,
  advice,
  width,
  height,
}: ScreenProps & { list: ListName; advice: string[] }) {
  const failure = ui.lists.failures.get(list);
  const obstacle = ui.lists.obstacle(list);
  const filter = ui.view.filter.text;
  const [title = '', ...rest] =
    (failure && ['This list cannot be read.', failure.message, failure.hint ?? '']) ||
    (obstacle && ['This list is not available.', obstacle]) ||
    (filter && [`Nothing matches "${filter}".`, 'Press esc to clear the filter.']) ||
    advice;
  const lines = [strong(title), ...rest.flatMap((text) => ['', ...paragraph(text, Math.min(72, width - 6))])];
  return <Lines lines={['', ...lines.map((line) => ['   ', line].flat())]} width={width} height={height} />;
}
