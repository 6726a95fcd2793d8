import { basename } from 'node:path';
import type { SessionRow } from '../../model/session.ts';
import { formatSpan } from '../../model/text.ts';
import { Empty, type ScreenProps } from '../components/empty.tsx';
import { type Column, Grid, type GridRow } from '../components/grid.tsx';
import { OutputPane } from '../components/output-pane.tsx';
import { Split, splitScreen } from '../components/split.tsx';
import { isAway } from '../data/statuses.ts';
import { needsYou, sessionName, sessionRows } from '../state/rows.ts';
import { faint, strong, toned } from '../text/line.ts';
import { sessionAlert, usageText } from '../text/session.ts';
import { margin, sessionState, UNKNOWN } from '../text/states.ts';
import type { Ui } from '../ui.ts';

const COLUMNS: Column[] = [
  { title: '   SESSION' },
  { title: 'AGENT', most: 10 },
  { title: 'REPO', most: 12 },
  { title: 'STATE', least: 10 },
  { title: 'NEW' },
  { title: 'IDLE' },
];

const ADVICE = [
  'No sessions yet.',
  'A session is a conversation with one agent, in a worktree of its own. Press n, choose an agent and write a prompt.',
];

export function Sessions({ ui, ...size }: ScreenProps) {
  const { view } = ui;
  const rows = sessionRows(ui);
  const selected = view.session.current(rows);
  if (!selected) return <Empty ui={ui} list="sessions" advice={ADVICE} {...size} />;
  const panes = splitScreen(size, rows.length, { isZoomed: view.isZoomed || ui.dialogs.current?.isDocked });
  const shown = panes.list ? view.session.window(rows, rows.indexOf(selected), panes.list.height - 1) : [];
  const gridRows = shown.map((row) => toRow(ui, row, row === selected));
  const head = [
    [
      strong(sessionName(selected)),
      faint(` · ${selected.worktree?.branch ?? 'no worktree'}${usageText(selected)}`),
    ],
  ];
  return (
    <Split panes={panes} list={panes.list && <Grid columns={COLUMNS} rows={gridRows} {...panes.list} />}>
      <OutputPane
        ui={ui}
        session={selected}
        head={head}
        foot={sessionAlert(selected, 'enter', panes.detail.width)}
        {...panes.detail}
      />
    </Split>
  );
}

function toRow({ host, client }: Ui, session: SessionRow, isSelected: boolean): GridRow {
  return {
    id: session.key,
    isSelected,
    cells: [
      [margin(isSelected), toned(needsYou(session) ? 'strong' : undefined, sessionName(session))],
      session.agentId,
      faint(basename(session.worktree?.repoRoot ?? '')),
      isAway(client) ? UNKNOWN : sessionState(session),
      toned('warning', needsYou(session) ? '!' : ''),
      faint(formatSpan(host.now() - session.updatedAt)),
    ],
  };
}
