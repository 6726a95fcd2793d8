import type { Result } from '../../../api/methods.ts';
import { repositoryName } from '../../../model/status-text.ts';
import { runJob } from '../../actions/run-job.ts';
import { FilesBox } from '../../components/files-box.tsx';
import type { Dialog } from '../../store/dialogs.ts';
import type { Store } from '../../store/store.ts';
import { confirm } from '../confirm/index.tsx';

/** Once for each repository, if it has a lockfile and nothing that makes its worktrees ready. */
export async function offerInit(store: Store): Promise<void> {
  const { client, host } = store;
  if (store.closed.aborted || host.cwd === undefined || client.obstacle('project.takeOffer')) return;
  // Someone who came for a review is asked another time.
  if (store.view.screen !== 'Worktrees') return;
  try {
    if (!(await client.call('project.takeOffer', { repoRoot: host.cwd })).offer) return;
    store.dialogs.queue(
      question(store, await client.call('project.init', { repoRoot: host.cwd, dryRun: true })),
    );
    store.changed();
  } catch {
    // Nobody asked for it, so nobody needs to hear why not.
  }
}

export function askToInit(store: Store, repoRoot: string): Promise<void> {
  return runJob(store, 'Looking at the repository', async (options) => {
    const plan = await store.client.call(
      'project.init',
      { repoRoot, dryRun: true },
      { signal: options.signal },
    );
    if (plan.written.length === 0) return `${repositoryName(plan.repoRoot)} has all of these files already.`;
    store.dialogs.queue(question(store, plan));
    return undefined;
  });
}

function question(store: Store, { repoRoot, found, contents }: Result<'project.init'>): Dialog {
  const title = `Make the worktrees of ${repositoryName(repoRoot)} ready to run?`;
  const intro = `Found ${found.join(', ') || 'no package manager'}. This writes these files in the repository, and overwrites nothing.`;
  const files = Object.entries(contents).map(([heading, text]) => ({ heading, text }));
  const write = () =>
    runJob(store, 'Writing the files', async (options) => {
      const { written } = await store.client.call('project.init', { repoRoot }, options);
      return `Wrote ${written.join(', ') || 'nothing'}.`;
    });
  return confirm(store, {
    render: () => <FilesBox title={title} intro={intro} files={files} />,
    verb: 'write them',
    onYes: write,
  });
}
