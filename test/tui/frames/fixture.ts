import { onTestFinished } from 'vitest';
import { parseHunks } from '../../../source/git/hunks.ts';
import { CoppiceError } from '../../../source/model/errors.ts';
import { open } from '../open.ts';

/** In local time, so that the activity log reads the same in every zone. */
export const NOW = new Date(2026, 2, 14, 12).getTime();
const ago = (minutes) => NOW - minutes * 60_000;
const repoRoot = '/home/me/shop';

const HOST = { env: {}, home: '/home/me', now: () => NOW };

const worktree = (name, ownerKind, more = {}) => ({
  id: name,
  name,
  repoRoot,
  path: `/home/me/worktrees/${name}`,
  branch: `openclaw/${name}`,
  baseRef: 'main',
  ownerKind,
  createdAt: ago(300),
  lastActiveAt: ago(12),
  ...more,
});
const WORKTREES = [
  worktree('login', 'session', { ownerId: 'login' }),
  worktree('search', 'session', { ownerId: 'search' }),
  worktree('prices', 'workboard', { ownerId: 'c3' }),
  worktree('a-name-that-is-much-too-long-for-its-column-to-hold-it', 'manual'),
  worktree('docs', 'manual'),
  worktree('old', 'manual', { removedAt: ago(90) }),
  worktree('older', 'session', { removedAt: ago(3000) }),
];
const changes = { staged: 1, unstaged: 2, untracked: 0, conflicted: 0, insertions: 42, deletions: 7 };
const statusOf = ({ id, removedAt }) =>
  removedAt
    ? { state: 'removed', removalReason: 'requested', expiresAt: ago(-40_000) }
    : {
        state: 'clean',
        target: 'main',
        port: 4100,
        ...(['login', 'docs'].includes(id) && { state: 'dirty', changes, ahead: 2, behind: 1 }),
      };
const withStatus = (row) => ({ ...row, status: statusOf(row) });

const session = (key, label, state, more) => ({
  key,
  label,
  state,
  agentId: 'claude',
  unseen: false,
  worktree: WORKTREES.find(({ id }) => id === key),
  updatedAt: ago(3),
  ...more,
});
const options = ['allow_once', 'allow_always', 'reject_once'].map((kind) => ({
  id: kind,
  kind,
  name: 'Answer',
}));
const SESSIONS = [
  session('login', 'Fix the login', 'waiting', {
    permission: { id: 'p', title: 'rm -rf build && npm run build', options },
    usage: { inputTokens: 12_345, outputTokens: 800, costUsd: 0.41 },
  }),
  session('search', '検索を速くする', 'failed', { unseen: true, reason: 'It exited with code 9.' }),
  session('prices', 'Round prices', 'idle'),
];
const card = (id, title, status, more) => ({ id, title, status, priority: 'normal', after: [], ...more });
const CARDS = [
  card('c1', 'Translate the checkout page', 'ready', { priority: 'high', prompt: 'Into French.' }),
  card('c2', 'Announce it', 'ready', { after: ['c1'] }),
  card('c3', 'Round prices', 'review', { worktreeId: 'prices', sessionKey: 'prices' }),
  card('c4', 'Drop the old API', 'blocked', { reason: 'The setup script failed.' }),
];
const added = Array.from({ length: 50 }, (_, n) => `+\tline ${n} ${'of a long file '.repeat(n % 9)}`);
const changed = (path, change, patch) => ({
  path,
  change,
  version: path,
  ...parseHunks(patch, 100),
});
const FILES = [
  changed('a.ts', 'modified', '@@ -1 +1 @@\n-old\n+new 日本語 \x1b[2J'),
  changed('b.ts', 'added', `@@ -0,0 +1,50 @@\n${added.join('\n')}`),
];

const ANSWERS = {
  'worktrees.list': () => ({ worktrees: WORKTREES }),
  'sessions.list': () => ({ sessions: SESSIONS }),
  'workboard.cards.list': () => ({ cards: CARDS }),
  'taskSuggestions.list': () => ({ suggestions: [] }),
  'events.list': () => ({
    events: [
      { type: 'create', name: 'login', at: ago(300), durationMs: 84, ok: true },
      { type: 'setup', name: 'prices', at: ago(20), durationMs: 2300, ok: false, detail: 'exit 1' },
    ],
  }),
  'worktrees.status': ({ ids }) => ({
    worktrees: WORKTREES.filter(({ id }) => ids.includes(id)).map(withStatus),
    unmanaged: [{ path: '/home/me/spike', repoRoot, branch: 'spike' }],
  }),
  'worktrees.show': ({ id }) => ({
    status: {
      ...statusOf(WORKTREES.find((row) => row.id === id)),
      atStake: ['3 uncommitted files', '2 commits that are on no other branch'],
      sizeBytes: 52_000,
      kept: [{ path: '.env', sizeBytes: 120 }],
      keptCount: 1,
      dropped: ['node_modules'],
    },
  }),
  'worktrees.conflicts': () => ({ pairs: [{ a: 'login', b: 'docs', files: ['a.ts'] }], withTarget: [] }),
  'review.diff': () => ({ stamp: '', files: FILES }),
  'worktrees.commits': () => ({
    commits: [{ id: '0123456789ab', subject: 'Check the password', author: 'Tester', at: ago(30) }],
  }),
  'worktrees.branches': () => ({
    branches: ['main', 'next'].map((name) => ({ name, kind: 'local' })),
    defaultBranch: 'main',
    headBranch: 'main',
  }),
  'worktrees.merge': ({ id, commit, dryRun }) => {
    if (id === 'docs') return { outcome: 'conflicts', into: 'main', conflicts: ['a.ts'] };
    if (!commit) throw new CoppiceError('uncommitted', 'It has 3 uncommitted files.');
    if (dryRun) return { outcome: 'would-merge', into: 'main', files: ['a.ts', 'b.ts'] };
    return { outcome: 'check-failed', into: 'main', checkOutput: added.join('\n') };
  },
  'worktrees.remove': ({ force }) => ({ removed: Boolean(force), snapshotError: 'The disk is full.' }),
  'worktrees.gc': () => ({
    removed: ['prices'],
    pruned: ['older'],
    orphansDeleted: 1,
    spared: [{ name: 'login', why: 'it is in use' }],
  }),
  'sessions.transcript': () => ({
    items: [
      { role: 'user', runId: 'r', text: 'Fix it, please.' },
      { role: 'tool', runId: 'r', text: 'Read a.ts\nEdit a.ts' },
      { role: 'agent', runId: 'r', text: 'The check was the wrong way round. '.repeat(5) },
    ],
  }),
  'sessions.seen': () => ({}),
  'agents.available': () => ({ agents: [{ id: 'claude', isDefault: true }, { id: 'codex' }] }),
};

export const SUGGESTION = {
  id: 's',
  title: 'Mend the flaky test',
  prompt: 'It fails one time in ten.\nFind out why.',
  tldr: 'It is flaky.',
  cwd: repoRoot,
  sessionKey: 'login',
  agentId: 'claude',
};

/** A client whose answers never vary, so that whole frames can be compared. */
export function fixedClient(overrides = {}) {
  const answers = { ...ANSWERS, ...overrides };
  return {
    connection: { mode: 'embedded' },
    restoresExactly: true,
    ownTurns: 1,
    obstacle() {},
    subscribe: () => () => {},
    call: async (name, params) => answers[name](params),
  };
}

export function openFixed(options = {}) {
  const world = { host: HOST, repo: repoRoot, state: '/home/me/.coppice', defer: onTestFinished };
  return open(world, { client: fixedClient(), ...options });
}
