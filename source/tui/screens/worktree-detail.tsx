import { isLive } from '../../model/entry.ts';
import { ago, dueIn, stateWord } from '../../model/status-text.ts';
import { count, formatSize, someOf } from '../../model/text.ts';
import type { WorktreeDetails, WorktreeRecord } from '../../model/worktree.ts';
import { DiffPane } from '../components/diff-pane.tsx';
import type { ScreenProps } from '../components/empty.tsx';
import { OutputPane } from '../components/output-pane.tsx';
import { awaited, type Frame, Pane } from '../components/pane.tsx';
import { useAnswer } from '../data/use-answer.ts';
import { TABS } from '../state/view.ts';
import { chosen, faint, strong, toned } from '../text/line.ts';
import { shortPath } from '../text/path.ts';
import { sessionAlert, usageText } from '../text/session.ts';
import { bullet, type Fact, facts, paragraph } from '../text/wrap.ts';
import type { Ui } from '../ui.ts';

type Props = Frame & { worktree: WorktreeRecord };

export function WorktreeDetail({ ui, worktree, ...size }: ScreenProps & { worktree: WorktreeRecord }) {
  const { id, name, branch } = worktree;
  const { tab } = ui.view;
  const target = ui.statuses.of(id)?.target;
  const session = ui.lists.sessionIn(id);
  const problem = ui.statuses.problemOf(id) ?? ui.statuses.of(id)?.problem;
  const head = [
    [strong(name), faint(` · ${branch}${target ? ` → ${target}` : ''}${usageText(session)}`)],
    TABS.map((title) => (title === tab ? chosen(`[${title}]`) : faint(` ${title} `))),
  ];
  const foot = [
    ...(session ? sessionAlert(session, 'P', size.width).slice(0, 3) : []),
    ...(problem ? bullet('!', problem, size.width, 'warning').slice(0, 3) : []),
    ...conflictsOf(ui, worktree).map((text) => toned('warning', `⚡ would conflict with ${text}`)),
  ];
  const frame = { ui, head, foot, ...size };
  if (tab === 'Diff') return <DiffPane {...frame} id={id} />;
  if (tab === 'Commits') return <Commits {...frame} worktree={worktree} />;
  if (tab === 'Info') return <Info {...frame} worktree={worktree} />;
  if (session) return <OutputPane {...frame} session={session} />;
  const advice = paragraph(
    'No agent has taken a turn here. Press a to work with one yourself.',
    size.width,
    'faint',
  );
  return <Pane {...frame} subject="no output" lines={advice} />;
}

/** "main: a.ts, b.ts" for each. */
export function conflictsOf({ conflicts, lists, statuses }: Ui, worktree: WorktreeRecord): string[] {
  return conflicts.of(worktree).flatMap(({ otherId, files }) => {
    const other = otherId
      ? lists.worktrees.find((row) => row.id === otherId && isLive(row))?.name
      : (statuses.of(worktree.id)?.target ?? 'its target');
    return other ? `${other}: ${someOf(files, 20)}` : [];
  });
}

function Commits({ worktree: { id }, ...frame }: Props) {
  const { ui, width } = frame;
  const answer = useAnswer(ui, 'worktrees.commits', { id }, ui.statuses.revision(id));
  const lines = answer.value?.commits.map((commit) => [
    toned('warning', commit.id.slice(0, 8)),
    ` ${commit.subject}`,
    faint(` · ${commit.author}, ${ago(commit.at, ui.host.now())}`),
  ]);
  const shown =
    lines?.length === 0 ? [faint('No commits since its base.')] : (lines ?? awaited(answer, width));
  return <Pane {...frame} subject={`commits ${id}`} lines={shown} />;
}

function Info({ worktree, ...frame }: Props) {
  const { ui, width } = frame;
  const { id, path, repoRoot, baseRef, ownerKind, ownerId, createdAt } = worktree;
  const answer = useAnswer(ui, 'worktrees.show', { id, size: false }, ui.statuses.revision(id));
  // Measuring walks the whole checkout, so it is done once.
  const sizeBytes = useAnswer(ui, 'worktrees.show', { id }, 0).value?.status.sizeBytes;
  const list: Fact[] = [
    ['Path', shortPath(path, ui.host)],
    ...(answer.value ? statusFacts(answer.value.status, ui.host.now()) : []),
    ['Conflicts', conflictsOf(ui, worktree).join('\n')],
    ['Last turn', ui.lists.sessionIn(id)?.reason],
    ['Size', sizeBytes !== undefined && formatSize(sizeBytes)],
    ['Repository', shortPath(repoRoot, ui.host)],
    ['Base', baseRef],
    ['Owner', `${ownerKind} ${ownerId ?? ''}`],
    ['Created', ago(createdAt, ui.host.now())],
    ['Id', id],
  ];
  const lines = [...facts(list, width), ...(answer.value ? [] : awaited(answer, width))];
  return <Pane {...frame} foot={[]} subject={`info ${id}`} lines={lines} />;
}

function statusFacts(status: WorktreeDetails, now: number): Fact[] {
  const { changes, ahead = 0, behind = 0, target, lock, port, expiresAt, atStake, problem } = status;
  const files = (['staged', 'unstaged', 'untracked', 'conflicted'] as const).flatMap((kind) =>
    changes?.[kind] ? `${changes[kind]} ${kind}` : [],
  );
  return [
    ['State', [stateWord(status), ...files].join(', ')],
    ['Problem', problem],
    ['Target', target && `${target}: ${count(ahead, 'commit')} ahead, ${behind} behind`],
    ['At stake', atStake && (atStake.join('; ') || 'nothing')],
    ['Lock', lock && (lock.reason || 'no reason given')],
    ['Ports', port !== undefined && `${port} to ${port + 9}`],
    ['Cleanup', expiresAt !== undefined && `${dueIn(expiresAt, now)}, if it stays idle`],
  ];
}
