import { Box } from 'ink';
import { count } from '../../model/text.ts';
import { needsYou } from '../data/sessions.ts';
import { useMouse } from '../hooks/use-mouse.ts';
import { useClient, useKeyOf, useLists, useStore, useView } from '../hooks/use-store.ts';
import { showActionName, tabbed } from '../screens/screen.ts';
import { indexAt } from '../text/index-at.ts';
import { chosen, faint, lineWidth, type Span, strong, toned } from '../text/line.ts';
import { Sides } from './sides.tsx';

const BRAND = ' coppice ';

/** As the room shrinks, the gateway's address goes, then our name, the spacing, and the other screens' names. */
export function Header({ width }: { width: number }) {
  const titles = useStore(({ keymap }) => tabbed(keymap.screens).map(({ title }) => title));
  const keys = useStore(({ keymap }) => titles.map((title) => keymap.keysOf(showActionName(title))[0] ?? ''));
  const view = useView();
  const [full, brief] = [useSummary('full'), useSummary('brief')];
  const tabs = (brand: string, label: (title: string) => string): Span[][] => [
    [strong(brand)],
    ...titles.map((title, index) =>
      title === view.screen
        ? [chosen(` ${keys[index]} ${title} `)]
        : [faint(` ${keys[index]}`), label(title)],
    ),
  ];
  const roomy = (title: string) => ` ${title} `;
  const layouts = [
    { left: tabs(BRAND, roomy), right: full },
    { left: tabs(BRAND, roomy), right: brief },
    { left: tabs('', roomy), right: brief },
    { left: tabs('', (title) => ` ${title}`), right: brief },
  ];
  const { left = tabs('', () => ' '), right = brief } =
    layouts.find((sides) => lineWidth([...sides.left.flat(), ...sides.right]) < width) ?? {};
  const box = useMouse({
    onClick({ x }) {
      const title = titles[indexAt(left, x) - 1];
      if (title) view.show(title);
    },
  });
  return (
    <Box ref={box} flexShrink={0}>
      <Sides left={left.flat()} right={right} width={width} />
    </Box>
  );
}

/** The connection, and what waits for the user. */
function useSummary(length: 'full' | 'brief'): Span[] {
  const { connection } = useClient();
  const { sessions, suggestions } = useLists();
  const waiting = sessions.filter(needsYou).length;
  const key = useKeyOf('suggestions');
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
      ? [' · ', toned('special', `${count(suggestions.length, 'suggestion')} (${key})`)]
      : []),
    ' ',
  ];
}
