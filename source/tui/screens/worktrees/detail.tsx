import type { WorktreeRecord } from '../../../model/worktree.ts';
import { useLists, useStatuses, useView } from '../../hooks/use-store.ts';
import type { Size } from '../../terminal/terminal.ts';
import { chosen, faint, strong, toned } from '../../text/line.ts';
import { sessionAlert, usageText } from '../../text/session.ts';
import { bullet } from '../../text/wrap.ts';
import { useConflicts } from './conflicts.ts';
import { TABS } from './tabs/index.ts';

/** The tab on show, between a worktree's name and whatever is wrong with it. */
export function WorktreeDetail({ worktree, ...size }: Size & { worktree: WorktreeRecord }) {
  const { id, name, branch } = worktree;
  const { tab } = useView();
  const statuses = useStatuses();
  const session = useLists().sessionIn(id);
  const conflicts = useConflicts(worktree);
  const status = statuses.of(id);
  const problem = statuses.problemOf(id) ?? (status?.problem && `${status.problem} ${status.remedy ?? ''}`);
  const head = [
    [strong(name), faint(` · ${branch}${status?.target ? ` → ${status.target}` : ''}${usageText(session)}`)],
    TABS.map(({ title }) => (title === tab ? chosen(`[${title}]`) : faint(` ${title} `))),
  ];
  const foot = [
    ...(session ? sessionAlert(session, 'P', size.width).slice(0, 3) : []),
    ...(problem ? bullet('!', problem, size.width, 'warning').slice(0, 3) : []),
    ...conflicts.map((text) => toned('warning', `⚡ would conflict with ${text}`)),
  ];
  const Tab = TABS.find(({ title }) => title === tab)?.Component;
  return Tab && <Tab worktree={worktree} head={head} foot={foot} {...size} />;
}
