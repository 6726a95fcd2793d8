import { AgentPane } from '../../components/agent-pane.tsx';
import type { Task } from '../../data/tasks.ts';
import { useStore, useView } from '../../hooks/use-store.ts';
import type { Store } from '../../store/store.ts';
import type { Point } from '../../store/targets.ts';
import type { Size } from '../../terminal/terminal.ts';
import { indexAt } from '../../text/index-at.ts';
import { chosen, faint, type Line, strong, toned } from '../../text/line.ts';
import { sessionAlert, usageText } from '../../text/session.ts';
import { bullet } from '../../text/wrap.ts';
import { conflictsOf } from './conflicts.ts';
import { TABS, tabsOf } from './tabs/index.ts';

/** The tab on show, between a task's name and whatever is wrong with it. */
export function TaskDetail({ task, ...size }: Size & { task: Task }) {
  const { titles, current } = useStore((store) => tabsOf(store, task));
  const title = useStore((store) => titleLine(store, task));
  const foot = useStore((store) => alerts(store, task, size.width));
  const tabs = titles.map((tab) => (tab === current ? chosen(`[${tab}]`) : faint(` ${tab} `)));
  const view = useView();
  const onHeadClick = ({ x, y }: Point) => {
    if (y === 1) view.tab = titles[indexAt(tabs, x)] ?? view.tab;
  };
  const frame = { head: [title, tabs], onHeadClick, foot, ...size };
  const Tab = TABS.find((tab) => tab.title === current)?.Component;
  return Tab && task.worktree ? (
    <Tab worktree={task.worktree} {...frame} />
  ) : (
    task.session && <AgentPane session={task.session} {...frame} />
  );
}

function titleLine({ statuses }: Store, { id, name, worktree, session }: Task): Line {
  const target = statuses.of(id)?.target;
  const agent = session
    ? ` · ${session.agentId}${session.turns ? ` · turn ${session.turns}` : ''}${usageText(session)}`
    : '';
  const place = worktree ? `${worktree.branch}${target ? ` → ${target}` : ''}` : 'no worktree';
  return [strong(name), faint(`${agent} · ${place}`)];
}

function alerts(store: Store, { id, worktree, session }: Task, width: number): Line[] {
  const { statuses, keymap } = store;
  const status = statuses.of(id);
  const problem = statuses.problemOf(id) ?? (status?.problem && `${status.problem} ${status.remedy ?? ''}`);
  return [
    ...(session ? sessionAlert(session, keymap.keyOf('open'), width).slice(0, 3) : []),
    ...(problem ? bullet('!', problem, width, 'warning').slice(0, 3) : []),
    ...(worktree ? conflictsOf(store, worktree) : []).map((text) =>
      toned('warning', `⚡ would conflict with ${text}`),
    ),
  ];
}
