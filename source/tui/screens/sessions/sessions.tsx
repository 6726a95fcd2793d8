import type { SessionRow } from '../../../model/session.ts';
import { repositoryName } from '../../../model/status-text.ts';
import { formatSpan } from '../../../model/text.ts';
import { Empty } from '../../components/empty.tsx';
import { OutputPane } from '../../components/output-pane.tsx';
import { Split, splitScreen } from '../../components/split.tsx';
import { type Column, Table, type TableRow } from '../../components/table.tsx';
import { needsYou, sessionName } from '../../data/sessions.ts';
import { isAway } from '../../data/statuses.ts';
import { useRows } from '../../hooks/use-rows.ts';
import { useStore } from '../../hooks/use-store.ts';
import type { Store } from '../../store/store.ts';
import type { Size } from '../../terminal/terminal.ts';
import { faint, strong, toned } from '../../text/line.ts';
import { sessionAlert, usageText } from '../../text/session.ts';
import { margin, sessionState, UNKNOWN } from '../../text/states.ts';
import { sessionRows } from './rows.ts';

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

export function Sessions(size: Size) {
  const { rows, selected, cursor } = useRows(sessionRows);
  const isZoomed = useStore(({ view, dialogs }) => view.isZoomed || dialogs.current?.isDocked);
  const panes = splitScreen(size, rows.length, { isZoomed });
  const shown =
    panes.list && selected ? cursor.window(rows, rows.indexOf(selected), panes.list.height - 1) : [];
  const tableRows = useStore((store) => shown.map((row) => toRow(store, row, row === selected)));
  if (!selected) return <Empty list="sessions" advice={ADVICE} {...size} />;
  const about = faint(` · ${selected.worktree?.branch ?? 'no worktree'}${usageText(selected)}`);
  return (
    <Split panes={panes} list={panes.list && <Table columns={COLUMNS} rows={tableRows} {...panes.list} />}>
      <OutputPane
        session={selected}
        head={[[strong(sessionName(selected)), about]]}
        foot={sessionAlert(selected, 'enter', panes.detail.width)}
        {...panes.detail}
      />
    </Split>
  );
}

function toRow({ host, client }: Store, session: SessionRow, isSelected: boolean): TableRow {
  return {
    isSelected,
    cells: [
      [margin(isSelected), toned(needsYou(session) ? 'strong' : undefined, sessionName(session))],
      session.agentId,
      faint(session.worktree ? repositoryName(session.worktree.repoRoot) : ''),
      isAway(client) ? UNKNOWN : sessionState(session),
      toned('warning', needsYou(session) ? '!' : ''),
      faint(formatSpan(host.now() - session.updatedAt)),
    ],
  };
}
