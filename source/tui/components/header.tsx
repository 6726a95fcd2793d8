import { count } from '../../model/text.ts';
import { needsYou } from '../data/sessions.ts';
import { useClient, useLists, useStore, useView } from '../hooks/use-store.ts';
import { tabbed } from '../screens/screen.ts';
import { chosen, faint, lineWidth, type Span, strong, toned } from '../text/line.ts';
import { Sides } from './sides.tsx';

const BRAND = ' coppice ';

/** As the room shrinks, the gateway's address goes, then our name, the spacing, and the other screens' names. */
export function Header({ width }: { width: number }) {
  const titles = useStore(({ keymap }) => tabbed(keymap.screens).map(({ title }) => title));
  const { screen } = useView();
  const [full, brief] = [useSummary('full'), useSummary('brief')];
  const tabs = (label: (title: string) => string): Span[] =>
    titles.flatMap((title, index) =>
      title === screen ? chosen(` ${index + 1} ${title} `) : [faint(` ${index + 1}`), label(title)],
    );
  const roomy = tabs((title) => ` ${title} `);
  const layouts = [
    [[strong(BRAND), ...roomy], full],
    [[strong(BRAND), ...roomy], brief],
    [roomy, brief],
    [tabs((title) => ` ${title}`), brief],
  ];
  const [left = tabs(() => ' '), right = brief] =
    layouts.find((sides) => lineWidth(sides.flat()) < width) ?? [];
  return <Sides left={left} right={right} width={width} />;
}

/** The connection, and what waits for the user. */
function useSummary(length: 'full' | 'brief'): Span[] {
  const { connection } = useClient();
  const { sessions, suggestions } = useLists();
  const waiting = sessions.filter(needsYou).length;
  const mode =
    connection.mode === 'embedded'
      ? faint('embedded')
      : connection.connected
        ? faint(length === 'full' ? `gateway ${connection.url}` : 'gateway')
        : toned('bad', 'reconnecting…');
  return [
    mode,
    ...(waiting > 0 ? [' · ', toned('warning', `${waiting} ${waiting === 1 ? 'needs' : 'need'} you`)] : []),
    ...(suggestions.length > 0
      ? [' · ', toned('special', `${count(suggestions.length, 'suggestion')} (S)`)]
      : []),
    ' ',
  ];
}
