import type { Suggestion } from '../../../model/suggestion.ts';
import { DialogBox, useDialogSize } from '../../components/dialog-box.tsx';
import { sessionName } from '../../data/sessions.ts';
import { useHost, useLists } from '../../hooks/use-store.ts';
import { accent, chosen } from '../../text/line.ts';
import { shortPath } from '../../text/path.ts';
import { type Fact, facts, quoted } from '../../text/wrap.ts';

export const ANSWERS = [
  { key: 's', label: 'Start in worktree', from: 'base' },
  { key: 'b', label: "Start from this session's work", from: 'session' },
  { key: 'x', label: 'Dismiss', from: undefined },
] as const;

export function SuggestionBox({ task, selected }: { task: Suggestion; selected: (typeof ANSWERS)[number] }) {
  const { width } = useDialogSize();
  const host = useHost();
  const session = useLists().sessions.find(({ key }) => key === task.sessionKey);
  const about: Fact[] = [
    ['Project', shortPath(task.cwd, host)],
    ['From', session ? `${task.agentId}, in ${sessionName(session)}` : task.agentId],
    ['Reason', task.tldr],
  ];
  return (
    <DialogBox
      title={`Suggested task: ${task.title}`}
      body={[...facts(about, width), '', ...quoted(task.prompt, width)]}
      foot={ANSWERS.map(({ key, label }) =>
        key === selected.key ? chosen(`❯ ${key} ${label} `) : [accent(`  ${key}`), ` ${label}`],
      )}
    />
  );
}
