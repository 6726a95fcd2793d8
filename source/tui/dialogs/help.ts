import type { Keymap } from '../keymap/keymap.ts';
import type { Dialog } from '../state/dialogs.ts';
import { accent, faint, type Line, pad, strong } from '../text/line.ts';
import { wrap } from '../text/wrap.ts';
import type { Ui } from '../ui.ts';

const KEYS_WIDTH = 16;

export function help(ui: Ui, keymap: Keymap): Dialog {
  const section = (name: keyof Keymap, width: number): Line[] => [
    strong(name),
    ...keymap[name].flatMap((binding) => {
      const obstacle = binding.needs && ui.client.obstacle(binding.needs);
      const rows = [
        ...wrap(binding.help, width - KEYS_WIDTH),
        ...(obstacle ? wrap(`Not now: ${obstacle}`, width - KEYS_WIDTH).map(faint) : []),
      ];
      return rows.map((row, index) => [
        accent(pad(index === 0 ? binding.keys.join(' ') : '', KEYS_WIDTH)),
        row,
      ]);
    }),
  ];
  return {
    title: 'Keys',
    body: (width) => [
      ...section(ui.view.screen, width),
      '',
      ...section('Moving', width),
      '',
      ...section('Everywhere', width),
    ],
    choices: () => [{ keys: ['?'], label: '', run: () => ui.dialogs.close() }],
  };
}
