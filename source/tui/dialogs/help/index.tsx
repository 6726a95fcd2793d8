import { DialogBox, useDialogSize } from '../../components/dialog-box.tsx';
import { useClient } from '../../hooks/use-store.ts';
import type { Action } from '../../keymap/action.ts';
import type { Section } from '../../keymap/keymap.ts';
import type { Store } from '../../store/store.ts';
import { accent, faint, type Line, pad, strong } from '../../text/line.ts';
import { wrap } from '../../text/wrap.ts';

const KEYS_WIDTH = 16;

export function showHelp({ dialogs, keymap, view }: Store): void {
  dialogs.open({
    render: () => <Help sections={keymap.sectionsOn(view.screen)} />,
    choices: () => [{ keys: keymap.keysOf('help'), label: '', run: () => dialogs.close() }],
  });
}

function Help({ sections }: { sections: Section[] }) {
  const client = useClient();
  const width = useDialogSize().width - KEYS_WIDTH;
  const describe = ({ name, keys, help, needs }: Action): Line[] => {
    const obstacle = needs && client.obstacle(needs);
    const rows = [...wrap(help, width), ...(obstacle ? wrap(`Not now: ${obstacle}`, width).map(faint) : [])];
    return rows.map((row, index) => [
      accent(pad(index === 0 ? keys.join(' ') || `:${name}` : '', KEYS_WIDTH)),
      row,
    ]);
  };
  const lines = sections.flatMap(({ title, actions }) => ['', strong(title), ...actions.flatMap(describe)]);
  return <DialogBox title="Keys" body={lines.slice(1)} />;
}
