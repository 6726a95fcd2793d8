/** Every option of every command. One with a `value` takes a string. */
export const FLAGS = {
  json: { about: 'Print one JSON value, and nothing else' },
  help: { about: 'Show this help' },
  version: { about: 'Show the version' },
  gateway: { value: 'URL', about: 'Use this gateway, with the token in $COPPICE_GATEWAY_TOKEN' },
  embedded: { about: 'Work in this process: use no gateway, and start none' },
  repo: { value: 'PATH', about: 'The repository' },
  owner: { value: 'KIND', about: 'Only manual, workboard or session worktrees' },
  status: { about: 'Add changes, ahead and behind, locks and expiry' },
  name: { value: 'NAME', about: "The worktree's name: lower-case letters, digits and dashes" },
  'base-ref': {
    value: 'REF',
    about: "Start from this branch, tag or commit, not the remote's default branch",
  },
  force: { about: 'If the snapshot fails, remove without one and keep the branch' },
  'if-lossless': { about: 'Keep it, and exit with 3, if it holds work found nowhere else' },
  'dry-run': { about: 'Say what would happen, and change nothing' },
  turn: { value: 'N', about: "Only that turn's work" },
  uncommitted: { about: 'Only what is not committed' },
  'since-review': { about: 'Only what has changed since "review --done"' },
  done: { about: 'Mark the work as reviewed up to here' },
  into: { value: 'BRANCH', about: 'Merge into this branch, not the target' },
  squash: { about: 'Land the work as one commit' },
  rebase: { about: 'Put the commits in a straight line on top of the target' },
  message: { value: 'TEXT', about: 'The message of the merge or squash commit' },
  commit: { value: 'MESSAGE', about: 'Commit uncommitted work first' },
  keep: { about: 'Keep the worktree afterwards' },
  'no-check': { about: 'Skip .openclaw/worktree-check.sh' },
  draft: { about: 'Open it as a draft' },
  title: { value: 'TEXT', about: "The pull request's title" },
  body: { value: 'TEXT', about: "The pull request's description" },
  head: { value: 'COMMIT', about: "Merge it at this commit, even if that is not the worktree's" },
  label: { value: 'TEXT', about: 'What to call the checkpoint' },
  to: { value: 'N', about: 'Go to the end of turn N; 0 is before the first' },
  follow: { about: 'Go on printing events as they happen' },
  agent: { value: 'ID', about: 'The agent' },
  merge: { about: 'On success, commit what is left and merge; for sync, merge and do not rebase' },
  cleanup: { about: 'Remove the worktree at the end; it can be restored' },
  prompt: { value: 'TEXT', about: 'What the agent is told; the title by default' },
  branch: { value: 'REF', about: "The worktree's branch; for a card, its base" },
  'take-changes': { about: 'Start from HEAD, and move your uncommitted changes into the worktree' },
  pr: { value: 'NUMBER', about: 'A pull request or merge request' },
  trust: { about: "Give a fork's code your included files, and run scripts and hooks in it" },
  priority: { value: 'P', about: 'low, normal, high or urgent' },
  after: { value: 'CARD', many: true, about: 'Wait until this card is done; may be repeated' },
  wait: { about: 'Go on until nothing runs or can start' },
  fix: { about: 'Repair what can be repaired safely' },
  off: { about: 'Delete the spare checkout, and keep none' },
  refill: { about: 'Make a spare only if the repository is already kept warm, as create does' },
  port: { value: 'N', about: 'The port; 0 picks a free one' },
  host: { value: 'H', about: 'The address; any but loopback needs TLS' },
  detach: { about: 'Run in the background' },
  terminal: { value: 'NAME', about: "Another of the task's terminals than its agent's, such as shell" },
  short: { about: 'One line, for a prompt or a status bar' },
  headless: { about: 'Run the agent without its own interface, and keep a transcript' },
  permissions: { value: 'LEVEL', about: 'What the agent may do unasked: ask (nothing), edits or all' },
  timeout: { value: 'SECONDS', about: 'Give up after this long, and exit with 1' },
  scope: { value: 'SCOPE', about: 'operator.read, operator.write or operator.admin' },
} as const;

export type FlagName = keyof typeof FLAGS;

export type Flags = {
  [Name in FlagName]?: (typeof FLAGS)[Name] extends { many: true }
    ? string[]
    : (typeof FLAGS)[Name] extends { value: string }
      ? string
      : true;
};
