import { useSpinner } from '@inkjs/ui';
import { Box, Text } from 'ink';
import { markedRows } from '../actions/marks.ts';
import { useKeyOf, useStore } from '../hooks/use-store.ts';
import { activeChoices } from '../keymap/press.ts';
import type { Choice } from '../store/dialogs.ts';
import type { Job } from '../store/jobs.ts';
import type { Store } from '../store/store.ts';
import type { Size } from '../terminal/terminal.ts';
import { accent, faint, type Line, lineWidth, type Span, spansOf, toned } from '../text/line.ts';
import { bullet } from '../text/wrap.ts';
import { TONES } from '../theme.ts';
import { Lines, Row } from './lines.tsx';

/** The first so many keys of a screen are worth shorter words. */
const MAIN_KEYS = 8;

const MARKS = {
  done: ['✓', 'good'],
  note: ['·', 'warning'],
  warning: ['!', 'warning'],
  failure: ['✗', 'bad'],
} as const;

/** The last message, the work under way, the filter and the keys. */
export function Footer({ message, jobs, filter, width, height }: ReturnType<typeof useFooter> & Size) {
  return (
    <Box flexDirection="column" justifyContent="flex-end" paddingLeft={1} height={height} flexShrink={0}>
      <Lines lines={message} width={width - 1} />
      {jobs.map((job) => (
        <Progress key={job.startedAt} job={job} width={width - 1} />
      ))}
      <Lines lines={filter} width={width - 1} />
      <KeyHints width={width - 1} />
    </Box>
  );
}

/** What the footer shows. The screen gets the rows that it leaves. */
export function useFooter(width: number) {
  const message = useStore((store) => messageLines(store, width - 2));
  const jobs = useStore((store) => store.jobs.running.slice(-2));
  const filter = useStore((store) => filterLines(store, width - 2));
  return { message, jobs, filter, height: Math.max(1, message.length + jobs.length + filter.length) + 1 };
}

function Progress({ job: { label, progress, startedAt }, width }: { job: Job; width: number }) {
  // Each turn of the spinner also shows the newest progress.
  const { frame } = useSpinner({ type: 'line' });
  const cancelKey = useKeyOf('cancel');
  const elapsed = performance.now() - startedAt;
  const time = elapsed > 2000 ? ` ${Math.floor(elapsed / 1000)}s (${cancelKey} cancels)` : '';
  return <Row line={[accent(`${frame} ${label}…`), faint(`${time} ${progress}`)]} width={width} />;
}

function KeyHints({ width }: { width: number }) {
  const choices = useStore(activeChoices);
  const isGuarded = useStore(({ dialogs }) => dialogs.isGuarded);
  if (isGuarded) return <Text {...TONES.faint}>…</Text>;
  const labelled = choices.filter(({ label }) => label).map((choice) => ({ ...choice }));
  const [own, last] = [labelled.slice(0, -2), labelled.slice(-2)];
  const full = fitting(own, last, width);
  const isCramped = own.slice(0, MAIN_KEYS).some((choice) => !choice.obstacle && !full.includes(choice));
  return (
    <Row line={hints(isCramped ? fitting(shortened(own), shortened(last), width) : full)} width={width} />
  );
}

/** As many keys as fit. The `last`, which lead to help or out, are always there. */
function fitting(own: Choice[], last: Choice[], width: number): Choice[] {
  const shown = [...own];
  while (shown.length > 0 && lineWidth(hints([...shown, ...last])) > width) {
    // A key that does nothing just now makes room first; -1 is the last one.
    const idle = shown.findLastIndex(({ obstacle }) => obstacle);
    shown.splice(idle, 1);
  }
  return [...shown, ...last];
}

const shortened = (choices: Choice[]) =>
  choices
    .map((choice) => ({ ...choice, label: choice.shortLabel ?? choice.label }))
    .filter(({ label }) => label);

const hints = (choices: Choice[]) => choices.flatMap(hint).slice(1);

const hint = ({ keys: [key = ''], label, obstacle }: Choice): Span[] =>
  obstacle ? ['  ', faint(`${key} ${label}`)] : ['  ', accent(key), ` ${label}`];

function messageLines({ messages: { current }, lists }: Store, width: number): Line[] {
  if (current) return bullet(MARKS[current.kind][0], current.text, width, MARKS[current.kind][1]).slice(0, 4);
  // An empty screen says this itself.
  const [, failure] = [...lists.failures].find(([list]) => lists[list].length > 0) ?? [];
  return failure ? bullet('✗', `${failure.message} ${failure.hint ?? ''}`, width, 'bad').slice(0, 3) : [];
}

function filterLines(store: Store, width: number): Line[] {
  const { view } = store;
  const marked = markedRows(store).length;
  if (view.isFiltering)
    return view.filter.lines(width - 2, 1).map((line) => [accent('/ '), ...spansOf(line)]);
  const states = [
    view.filter.text && `filter: ${view.filter.text}`,
    marked > 0 && `${marked} marked`,
    view.isZoomed && 'zoomed',
  ].filter(Boolean);
  return states.length > 0
    ? [[toned('special', states.join(' · ')), faint(`  ${store.keymap.keyOf('back')} goes back`)]]
    : [];
}
