import { Box } from 'ink';
import InkTable from 'ink-table';
import { type ComponentType, createContext, useContext } from 'react';
import { chosen, faint, type Line, lineWidth, pad, paint, textOf } from '../text/line.ts';
import type { Size } from '../ui.ts';
import { Painted } from './lines.tsx';

export type GridRow = { cells: Line[]; isSelected?: boolean };

/** A column is as wide as its cells, within these bounds. The first takes whatever is left. */
export type Column = { title: string; least?: number; most?: number };

type CellProps = { children: string; column: number };
type TableProps = {
  data: Record<string, string>[];
  columns: string[];
  header: ComponentType<CellProps>;
  cell: ComponentType<CellProps>;
  skeleton: ComponentType;
};

// Its types describe a CommonJS module, and we load it as an ES module.
const Table = InkTable as unknown as ComponentType<TableProps>;
const Widths = createContext<number[]>([]);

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
  const data = rows.map(({ cells, isSelected }) =>
    Object.fromEntries(
      columns.map(({ title }, index) => {
        const [cell = '', room = 0] = [cells[index], widths[index]];
        return [
          title,
          isSelected ? paint(chosen(`${pad(textOf(cell), room - 1)} `), room) : paint(cell, room - 1),
        ];
      }),
    ),
  );
  return (
    <Box width={width} height={height} flexShrink={0} flexDirection="column">
      <Widths value={widths}>
        <Table
          data={data}
          columns={columns.map(({ title }) => title)}
          header={Heading}
          cell={Cell}
          skeleton={NoBorder}
        />
      </Widths>
    </Box>
  );
}

/** ink-table pads by the length of a string, which is not its width. */
const unpadded = (text: string) => text.slice(1).trimEnd();

function Cell({ children, column }: CellProps) {
  return <Painted rows={[unpadded(children)]} width={useContext(Widths)[column]} />;
}

function Heading({ children, column }: CellProps) {
  const width = useContext(Widths)[column] ?? 1;
  return <Painted rows={[paint(faint(unpadded(children)), width)]} width={width} />;
}

const NoBorder = () => null;
