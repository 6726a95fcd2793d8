import { activeChoices } from '../keymap/press.ts';
import type { Choice } from '../state/dialogs.ts';
import { markedRows } from '../state/rows.ts';
import { accent, faint, type Line, lineWidth, type Span, spansOf, toned } from '../text/line.ts';
import { bullet } from '../text/wrap.ts';
import type { Ui } from '../ui.ts';

const MARKS = {
  done: ['✓', 'good'],
  note: ['·', 'warning'],
  warning: ['!', 'warning'],
  failure: ['✗', 'bad'],
} as const;
const SPINNER = '|/-\\';

/** The last message, the work under way, the filter and the keys. */
export function footerLines(ui: Ui, width: number): Line[] {
  const news = [...messageLines(ui, width - 2), ...jobLines(ui), ...filterLines(ui, width - 2)];
  return [...(news.length > 0 ? news : ['']), keysLine(ui, width - 1)].map((line) => [' ', ...spansOf(line)]);
}

function messageLines({ message, lists }: Ui, width: number): Line[] {
  if (message) return bullet(MARKS[message.kind][0], message.text, width, MARKS[message.kind][1]).slice(0, 4);
  // An empty screen says this itself.
  const [, failure] = [...lists.failures].find(([list]) => lists[list].length > 0) ?? [];
  return failure ? bullet('✗', `${failure.message} ${failure.hint ?? ''}`, width, 'bad').slice(0, 3) : [];
}

function jobLines({ jobs: { running } }: Ui): Line[] {
  return running.slice(-2).map(({ label, progress, startedAt }) => {
    const elapsed = performance.now() - startedAt;
    const spinner = SPINNER.charAt(Math.floor(elapsed / 250) % SPINNER.length);
    const time = elapsed > 2000 ? ` ${Math.floor(elapsed / 1000)}s (X cancels)` : '';
    return [accent(`${spinner} ${label}…`), faint(`${time} ${progress}`)];
  });
}

function filterLines(ui: Ui, width: number): Line[] {
  const { view } = ui;
  const marked = markedRows(ui).length;
  if (view.isFiltering)
    return view.filter.lines(width - 2, 1).map((line) => [accent('/ '), ...spansOf(line)]);
  const states = [
    view.filter.text && `filter: ${view.filter.text}`,
    marked > 0 && `${marked} marked`,
    view.isZoomed && 'zoomed',
  ].filter(Boolean);
  return states.length > 0 ? [[toned('special', states.join(' · ')), faint('  esc goes back')]] : [];
}

/** As many keys as fit. The last three, which lead to help or out, are always there. */
function keysLine(ui: Ui, width: number): Line {
  if (ui.dialogs.isGuarded) return faint('…');
  const hint = ({ keys: [key = ''], label, obstacle }: Choice): Span[] =>
    obstacle ? [faint(`${key} ${label}  `)] : [accent(key), ` ${label}  `];
  const hints = activeChoices(ui)
    .filter(({ label }) => label)
    .map(hint);
  const last = hints.splice(-3).flat();
  while (hints.length > 0 && lineWidth([...hints.flat(), ...last]) > width + 2) hints.pop();
  return [...hints.flat(), ...last];
}
