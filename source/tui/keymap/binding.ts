import type { MethodName } from '../../api/methods.ts';
import type { Ui } from '../ui.ts';

export type Binding = {
  keys: string[];
  /** Its word in the footer. One without is only in the help. */
  label?: string;
  help: string;
  needs?: MethodName;
  /** Why it does nothing just now, apart from `needs`. */
  obstacle?(ui: Ui): string | undefined;
  run(ui: Ui): unknown;
};

type RowBinding<Row> = Omit<Binding, 'run' | 'obstacle'> & {
  obstacle?(row: Row, ui: Ui): string | undefined;
  run(ui: Ui, row: Row): unknown;
};

/** Makes bindings that act on a screen's selected row. */
export function onRow<Row>(noun: string, selected: (ui: Ui) => Row | undefined) {
  return (binding: RowBinding<Row>): Binding => ({
    ...binding,
    obstacle(ui) {
      const row = selected(ui);
      return row ? binding.obstacle?.(row, ui) : `No ${noun} is selected.`;
    },
    run(ui) {
      const row = selected(ui);
      return row && binding.run(ui, row);
    },
  });
}
