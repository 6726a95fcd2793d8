import { Box } from 'ink';
import InkTable from 'ink-table';
import { createContext, memo, type PropsWithChildren, useContext } from 'react';
import { useMouse } from '../hooks/use-mouse.ts';
import type { Size } from '../terminal/terminal.ts';
import { chosen, faint, type Line, lineWidth, pad, textOf } from '../text/line.ts';
import { isSameRow, Lines, Row, type RowProps } from './lines.tsx';

export type TableRow = { cells: Line[]; isSelected?: boolean; onClick?(): void };

/** A column is as wide as its cells, within these bounds. The first takes whatever is left. */
export type Column = { title: string; least?: number; most?: number };

type Props = Size & { columns: Column[]; rows: TableRow[]; hasHeadings?: boolean };
type CellProps = PropsWithChildren<{ column?: number }>;

const Contents = createContext({ rows: [] as TableRow[], widths: [] as number[], hasHeadings: true });

/** ink-table without its borders, and with selection, truncation and wide characters. Give it visible rows only. */
export function Table({ columns, rows, hasHeadings = true, width, height }: Props) {
  const others = columns.slice(1).map(({ title, least = 0, most = 16 }, index) => {
    const widest = Math.max(
      hasHeadings ? title.length : 0,
      least,
      ...rows.map(({ cells }) => lineWidth(cells[index + 1] ?? '')),
    );
    return Math.min(most, widest) + 1;
  });
  const widths = [Math.max(2, width - others.reduce((sum, cells) => sum + cells, 0)), ...others];
  const box = useMouse({ onClick: ({ y }) => rows[y - Number(hasHeadings)]?.onClick?.() });
  return (
    <Box ref={box} width={width} height={height} flexShrink={0} flexDirection="column">
      <Contents value={{ rows, widths, hasHeadings }}>
        <Grid columns={columns} length={rows.length} />
      </Contents>
    </Box>
  );
}

// Its types describe a CommonJS module, and the bundle holds it as an ES module.
const StockTable = InkTable as unknown as typeof InkTable.default;

/**
 * ink-table takes only plain strings, and mounts a row anew when one changes. So each of its cells holds the
 * number of its row, by which `Cell` finds the styled text.
 */
const Grid = memo(({ columns, length }: { columns: Column[]; length: number }) => {
  const titles = columns.map(({ title }) => title);
  const data = Array.from({ length }, (_, row) => Object.fromEntries(titles.map((title) => [title, row])));
  return <StockTable data={data} columns={titles} header={Heading} cell={Cell} skeleton={NoBorder} />;
});

function Cell({ children, column = 0 }: CellProps) {
  const { rows, widths } = useContext(Contents);
  const { cells = [], isSelected } = rows[Number(children)] ?? {};
  const [line = '', width = 0] = [cells[column], widths[column]];
  const shown = isSelected ? chosen(`${pad(textOf(line), width - 1)} `) : line;
  return <CellBox line={shown} width={width} isFilled={isSelected} />;
}

/** A cell keeps its last column free, unless it `isFilled` as part of the selection. */
const CellBox = memo(
  ({ line, width, isFilled }: RowProps & { isFilled?: boolean }) => (
    <Box width={width} height={1} flexShrink={0}>
      {(isFilled || textOf(line).trim()) && <Row line={line} width={isFilled ? width : width - 1} />}
    </Box>
  ),
  (a, b) => a.isFilled === b.isFilled && isSameRow(a, b),
);

function Heading({ children, column = 0 }: CellProps) {
  const { widths, hasHeadings } = useContext(Contents);
  if (!hasHeadings) return <NoBorder />;
  // ink-table pads by the length of a string, which is not its width.
  return <Lines lines={[faint(String(children).slice(1).trimEnd())]} width={widths[column] ?? 0} />;
}

const NoBorder = () => <>{null}</>;
