import type { Params } from '../../api/methods.ts';
import { describeFix, describeMerge } from '../../model/pull-request-text.ts';
import type { WorktreeRecord } from '../../model/worktree.ts';
import type { Store } from '../store/store.ts';
import { arriveAtSession } from './jump.ts';
import { runJob } from './run-job.ts';

export function mergePullRequest(store: Store, params: Params<'pullRequests.merge'>, onMerged: () => void) {
  return runJob(store, 'Merging the pull request', async (options) => {
    const result = await store.client.call('pullRequests.merge', params, options);
    if (result.outcome !== 'queued') onMerged();
    return describeMerge(result);
  });
}

export function fixPullRequest(store: Store, { id, name }: WorktreeRecord) {
  const from = store.view.screen;
  return runJob(store, `Reading the checks and comments of ${name}`, async (options) => {
    const sent = await store.client.call('pullRequests.fix', { id }, options);
    await arriveAtSession(store, sent.key, from);
    return `${describeFix(sent)} Push when it has finished.`;
  });
}

export function markReady(store: Store, { id, name }: WorktreeRecord) {
  return runJob(store, `Marking ${name} as ready`, async (options) => {
    const { number } = await store.client.call('pullRequests.ready', { id }, options);
    return `#${number} is ready for review.`;
  });
}
