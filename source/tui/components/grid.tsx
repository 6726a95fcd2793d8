import { Box } from 'ink';
import InkTable from 'ink-table';
import { type Component, type ComponentType, createContext, memo, type ReactNode, useContext } from 'react';
import { chosen, faint, type Line, lineWidth, pad, paint, textOf } from '../text/line.ts';
import type { Size } from '../ui.ts';
import { Painted } from './lines.tsx';

export type GridRow = { id: string; cells: Line[]; isSelected?: boolean };

/** A column is as wide as its cells, within these bounds. The first takes whatever is left. */
export type Column = { title: string; least?: number; most?: number };

type Cells = Record<string, string>;
type CellProps = { children: string; column: number };
type TableProps = {
  data: Cells[];
  columns: string[];
  header: ComponentType<CellProps>;
  cell: ComponentType<CellProps>;
  skeleton: ComponentType;
};
type DrawRow = (row: { key: string; columns: unknown; data: Cells }) => ReactNode;

// Its types describe a CommonJS module, and we load it as an ES module.
const Table = InkTable as unknown as new (
  props: TableProps,
) => Component<TableProps> & { heading: DrawRow; data: DrawRow; getColumns(): unknown; getHeadings(): Cells };

/** The widths of the columns, joined, so that equal widths are an equal value. */
const Widths = createContext('');

/** ink-table without its borders, and with selection, truncation and wide characters. Give it visible rows only. */
export function Grid({ columns, rows, width, height }: { columns: Column[]; rows: GridRow[] } & Size) {
  const others = columns.slice(1).map(({ title, least = 0, most = 16 }, index) => {
    const widest = Math.max(
      title.length,
      least,
      ...rows.map(({ cells }) => lineWidth(cells[index + 1] ?? '')),
    );
    return Math.min(most, widest) + 1;
  });
  const widths = [Math.max(2, width - others.reduce((sum, cells) => sum + cells, 0)), ...others];
  const data = rows.map(({ id, cells, isSelected }) => {
    const painted = columns.map(({ title }, index) => {
      const [cell = '', room = 0] = [cells[index], widths[index]];
      return [
        title,
        isSelected ? paint(chosen(`${pad(textOf(cell), room - 1)} `), room) : paint(cell, room - 1),
      ];
    });
    return { id, ...Object.fromEntries(painted) };
  });
  const titles = columns.map(({ title }) => title);
  return (
    <Box width={width} height={height} flexShrink={0} flexDirection="column">
      <Widths value={widths.join()}>
        <SteadyTable data={data} columns={titles} header={Heading} cell={Cell} skeleton={NoBorder} />
      </Widths>
    </Box>
  );
}

/** Draws only the rows that have changed. ink-table's own `render` builds them all anew when the list scrolls. */
class SteadyTable extends Table {
  override render() {
    const columns = this.getColumns();
    return [
      <Row key="heading" draw={this.heading} columns={columns} cells={this.getHeadings()} />,
      ...this.props.data.map((cells) => (
        <Row key={cells.id} draw={this.data} columns={columns} cells={cells} />
      )),
    ];
  }
}

const Row = memo(
  ({ draw, columns, cells }: { draw: DrawRow; columns: unknown; cells: Cells }) =>
    draw({ key: 'row', columns, data: cells }),
  (before, after) => Object.entries(after.cells).every(([title, cell]) => before.cells[title] === cell),
);

function Cell({ children, column }: CellProps) {
  return <Painted rows={[unpadded(children)]} width={useWidth(column)} />;
}

function Heading({ children, column }: CellProps) {
  const width = useWidth(column);
  return <Painted rows={[paint(faint(unpadded(children)), width)]} width={width} />;
}

const NoBorder = () => null;
const useWidth = (column: number) => Number(useContext(Widths).split(',')[column]);
/** ink-table pads by the length of a string, which is not its width. */
const unpadded = (text: string) => text.slice(1).trimEnd();
