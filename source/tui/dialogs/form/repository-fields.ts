import { messageOf } from '../../../model/errors.ts';
import type { BranchList } from '../../../model/history.ts';
import type { AgentSummary } from '../../../model/session.ts';
import type { Store } from '../../store/store.ts';
import { worktreeRows } from '../../store/worktree-rows.ts';
import { fullPath, shortPath } from '../../text/path.ts';
import { type Option, Picker } from './fields.ts';

/** A repository, and a base among its branches. It starts at the current folder, if that is in a repository. */
export function repositoryFields(
  store: Store,
  given: { path?: string; base?: string; mayBeGone?: boolean; extraBases?: Option[] } = {},
) {
  const { host, client, lists } = store;
  const known = [
    given.path,
    host.cwd,
    worktreeRows.selected(store)?.repoRoot,
    ...lists.worktrees.map(({ repoRoot }) => repoRoot),
  ];
  const folders = [...new Set(known.flatMap((path) => (path ? shortPath(path, host) : [])))];
  const repository = new Picker('Repository', () => folders.map((value) => ({ value })), {
    value: folders[0],
    free: true,
  });
  let found: Partial<BranchList> & { problem?: string } = {};
  const branches = (): Option[] =>
    (found.branches ?? []).map(({ name, kind }) => ({
      value: name,
      note: name === found.headBranch ? 'checked out' : kind,
    }));
  const bases = (): Option[] => [
    { value: '', label: 'the default', note: found.problem ?? found.defaultBranch ?? found.headBranch },
    ...(given.extraBases ?? []),
    ...branches(),
  ];
  const base = new Picker('Base', bases, { value: given.base, free: true });

  const listBranches = async (fallback?: string) => {
    const asked = repository.value;
    if (!asked || client.obstacle('worktrees.branches')) return;
    const answer = await client
      .call('worktrees.branches', { repoRoot: fullPath(asked, host) })
      .catch((error) => ({ problem: messageOf(error) }));
    if (repository.value !== asked) return;
    found = answer;
    store.redraw.soon();
    if (!found.problem || !fallback) return;
    repository.value = fallback;
    base.value = '';
    await listBranches();
  };
  repository.onPick = () => {
    found = {};
    base.value = '';
    void listBranches();
  };
  void listBranches(given.path && !given.mayBeGone ? undefined : folders[1]);
  return { repository, base, branches };
}

/** `blank` is what leaving it empty means. */
export function agentField(store: Store, blank: string, value = ''): Picker {
  let agents: AgentSummary[] = [];
  const options = (): Option[] => [
    { value: '', label: blank },
    ...agents
      .toSorted((a, b) => Number(Boolean(a.problem)) - Number(Boolean(b.problem)))
      .map(({ id, problem, isDefault }) => ({ value: id, note: problem ?? (isDefault ? 'default' : '') })),
  ];
  // Without the list, an agent can still be typed in.
  if (!store.client.obstacle('agents.available'))
    store.client.call('agents.available', {}).then(
      (answer) => {
        agents = answer.agents;
        store.redraw.soon();
      },
      () => {},
    );
  return new Picker('Agent', options, { value, free: true });
}
