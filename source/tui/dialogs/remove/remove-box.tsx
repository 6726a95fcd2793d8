import { useEffect, useState } from 'react';
import type { Client } from '../../../api/client.ts';
import { messageOf } from '../../../model/errors.ts';
import { count } from '../../../model/text.ts';
import type { WorktreeRecord } from '../../../model/worktree.ts';
import { namesOf } from '../../actions/each.ts';
import { DialogBox, useDialogSize } from '../../components/dialog-box.tsx';
import { useClient } from '../../hooks/use-store.ts';
import { faint, type Line, strong } from '../../text/line.ts';
import { bullet, paragraph } from '../../text/wrap.ts';

/** Names what is at stake in each worktree, as that becomes known. */
export function RemoveBox({ worktrees }: { worktrees: WorktreeRecord[] }) {
  const { width } = useDialogSize();
  const { restoresExactly } = useClient();
  const stakes = useStakes(worktrees);
  const isMany = worktrees.length > 1;
  const describe = (atStake: string[] | undefined): Line[] => {
    if (!atStake) return [faint('Looking for what is at stake…')];
    if (atStake.length === 0)
      return bullet('✓', 'Nothing is at stake: it holds no work of its own.', width, 'good');
    return atStake.flatMap((phrase) => bullet('!', phrase, width, 'warning'));
  };
  return (
    <DialogBox
      title={`Remove ${isMany ? count(worktrees.length, 'worktree') : namesOf(worktrees)}?`}
      body={worktrees.flatMap(({ id, name }) => [...(isMany ? [strong(name)] : []), ...describe(stakes[id])])}
      foot={restoresExactly ? paragraph(EXACT, width) : paragraph(INEXACT, width, 'warning')}
    />
  );
}

const EXACT =
  'A snapshot is taken first. Until it expires, it brings back everything but rebuildable caches.';
const INEXACT =
  'A snapshot is taken first, but this gateway does not bring back ignored files, or what is staged.';

/** By id. They are read one at a time, and not at all once the dialog has closed. */
function useStakes(worktrees: WorktreeRecord[]): Record<string, string[]> {
  const client = useClient();
  const [stakes, setStakes] = useState({});
  useEffect(() => {
    let isOpen = true;
    void (async () => {
      for (const { id } of worktrees) {
        const atStake = await whatIsAtStake(client, id);
        if (!isOpen) return;
        setStakes((known) => ({ ...known, [id]: atStake }));
      }
    })();
    return () => {
      isOpen = false;
      setStakes({});
    };
  }, [client, worktrees]);
  return stakes;
}

async function whatIsAtStake(client: Client, id: string): Promise<string[]> {
  if (client.obstacle('worktrees.show')) return ['This gateway does not say what is at stake.'];
  try {
    const { atStake = [], lock } = (await client.call('worktrees.show', { id, size: false })).status;
    return [
      ...(lock ? [`it is locked (${lock.reason}), and cannot be removed until that ends`] : []),
      ...atStake,
    ];
  } catch (error) {
    return [`What is at stake is unknown: ${messageOf(error)}`];
  }
}
