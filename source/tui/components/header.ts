import { count } from '../../model/text.ts';
import { needsYou } from '../state/rows.ts';
import { SCREENS } from '../state/view.ts';
import { chosen, faint, type Line, lineWidth, type Span, spread, strong, toned } from '../text/line.ts';
import type { Ui } from '../ui.ts';

/** As the room shrinks, the gateway's address goes, then our name, then the names of the other screens. */
export function headerLine(ui: Ui, width: number): Line {
  const brand = strong(' coppice ');
  const layouts = [
    [[brand, ...tabs(ui, true)], news(ui, true)],
    [[brand, ...tabs(ui, true)], news(ui, false)],
    [tabs(ui, true), news(ui, false)],
  ];
  const [left = [], right = []] = layouts.find((sides) => lineWidth(sides.flat()) < width) ?? [
    tabs(ui, false),
    news(ui, false),
  ];
  return spread(left, right, width);
}

function tabs({ view }: Ui, named: boolean): Span[] {
  return SCREENS.flatMap((name, index) =>
    name === view.screen
      ? chosen(` ${index + 1} ${name} `)
      : [faint(` ${index + 1} `), named ? `${name} ` : ''],
  );
}

function news({ client: { connection }, lists }: Ui, withAddress: boolean): Span[] {
  const waiting = lists.sessions.filter(needsYou).length;
  const suggested = lists.suggestions.length;
  const place =
    connection.mode === 'embedded'
      ? faint('embedded')
      : connection.connected
        ? faint(withAddress ? `gateway ${connection.url}` : 'gateway')
        : toned('bad', 'reconnecting…');
  return [
    place,
    ...(waiting > 0 ? [' · ', toned('warning', `${waiting} ${waiting === 1 ? 'needs' : 'need'} you`)] : []),
    ...(suggested > 0 ? [' · ', toned('special', `${count(suggested, 'suggestion')} (S)`)] : []),
    ' ',
  ];
}
