import { DialogBox, useDialogSize } from '../../components/dialog-box.tsx';
import { useStore } from '../../hooks/use-store.ts';
import { obstacleTo } from '../../keymap/run-action.ts';
import type { Editor } from '../../store/editor.ts';
import { accent, chosen, faint, type Line, pad, spansOf } from '../../text/line.ts';
import type { Entry } from './index.tsx';

const MOST_ROWS = 12;
const [NAME_WIDTH, KEY_WIDTH] = [22, 10];

export function PaletteBox({
  query,
  entries,
  position,
}: {
  query: Editor;
  entries: Entry[];
  position: number;
}) {
  const { width, roomAbove } = useDialogSize();
  const room = Math.min(MOST_ROWS, roomAbove([]) - 1);
  const top = Math.max(0, position + 1 - room);
  const rows = useStore((store) =>
    entries.slice(top, top + room).map(({ action, screen }, index): Line => {
      const [name, key] = [pad(action.name, NAME_WIDTH), pad(action.keys[0] ?? '', KEY_WIDTH)];
      const help = screen ? `${screen}: ${action.help}` : action.help;
      if (top + index === position) return chosen(pad(`❯ ${name}${key}${help}`, width));
      return screen || obstacleTo(store, action)
        ? faint(`  ${name}${key}${help}`)
        : [`  ${name}`, accent(key), help];
    }),
  );
  const [typed = ''] = query.lines(width - 2, 1);
  const spare = Array<Line>(room - rows.length).fill('');
  return <DialogBox title="Find an action" body={[[accent(': '), ...spansOf(typed)], ...rows, ...spare]} />;
}
