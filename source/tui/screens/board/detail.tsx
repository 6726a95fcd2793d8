import type { Card } from '../../../model/card.ts';
import { AgentPane } from '../../components/agent-pane.tsx';
import { Pane } from '../../components/pane.tsx';
import { useHost, useKeyOf, useLists } from '../../hooks/use-store.ts';
import type { Size } from '../../terminal/terminal.ts';
import { faint, strong } from '../../text/line.ts';
import { shortPath } from '../../text/path.ts';
import { sessionAlert } from '../../text/session.ts';
import { bullet, facts } from '../../text/wrap.ts';
import { waitsFor } from './rows.ts';

export function CardDetail({ card, ...size }: Size & { card: Card }) {
  const { id, title, status, priority, agentId, workspace, reason, prompt, sessionKey } = card;
  const { cards, sessions } = useLists();
  const host = useHost();
  const answerKey = useKeyOf('answer');
  const head = [[strong(title), faint(` · ${status} · ${id}`)]];
  const session = sessions.find(({ key }) => key === sessionKey);
  const why = reason ? bullet('!', reason, size.width, 'warning') : [];
  const foot = session?.permission ? sessionAlert(session, answerKey, size.width) : why;
  if (session && status !== 'todo' && status !== 'ready')
    return <AgentPane {...size} head={head} foot={foot} session={session} />;
  const source = workspace?.sourcePath ?? workspace?.path;
  const awaitedTitles = waitsFor(card, cards).map((other) => other.title);
  const lines = facts(
    [
      ['Waits for', awaitedTitles.join(', ')],
      ['Priority', priority],
      ['Agent', agentId ?? 'the default'],
      ['Repository', source && shortPath(source, host)],
      ['Base', workspace?.sourcePath ? workspace.sourceBranch : workspace?.branch],
      ['Prompt', prompt?.slice(0, 20_000)],
    ],
    size.width,
  );
  return <Pane {...size} head={head} foot={foot} subject={`card ${id}`} lines={lines} />;
}
