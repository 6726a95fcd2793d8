import { count } from '../../model/text.ts';
import { needsYou } from '../state/rows.ts';
import { SCREENS } from '../state/view.ts';
import { chosen, faint, type Line, lineWidth, type Span, spread, strong, toned } from '../text/line.ts';
import type { Ui } from '../ui.ts';

/** As the room shrinks, the gateway's address goes, then our name, the spacing, and the other screens' names. */
export function headerLine(ui: Ui, width: number): Line {
  const brand = strong(' coppice ');
  const roomy = tabs(ui, (name) => ` ${name} `);
  const brief = news(ui, 'brief');
  const tight = tabs(ui, (name) => ` ${name}`);
  const layouts = [
    [[brand, ...roomy], news(ui, 'full')],
    [[brand, ...roomy], brief],
    [roomy, brief],
    [tight, brief],
  ];
  const [left = tabs(ui, () => ' '), right = brief] =
    layouts.find((sides) => lineWidth(sides.flat()) < width) ?? [];
  return spread(left, right, width);
}

function tabs({ view }: Ui, label: (name: string) => string): Span[] {
  return SCREENS.flatMap((name, index) =>
    name === view.screen ? chosen(` ${index + 1} ${name} `) : [faint(` ${index + 1}`), label(name)],
  );
}

function news({ client: { connection }, lists }: Ui, length: 'full' | 'brief'): Span[] {
  const waiting = lists.sessions.filter(needsYou).length;
  const suggested = lists.suggestions.length;
  const place =
    connection.mode === 'embedded'
      ? faint('embedded')
      : connection.connected
        ? faint(length === 'full' ? `gateway ${connection.url}` : 'gateway')
        : toned('bad', 'reconnecting…');
  return [
    place,
    ...(waiting > 0 ? [' · ', toned('warning', `${waiting} ${waiting === 1 ? 'needs' : 'need'} you`)] : []),
    ...(suggested > 0 ? [' · ', toned('special', `${count(suggested, 'suggestion')} (S)`)] : []),
    ' ',
  ];
}
