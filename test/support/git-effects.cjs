// What each git command changes, which decides whether a crash sweep strikes at it. The first match counts.
const EFFECTS = {
  none: [
    '--version|var|status|log|show|count-objects|patch-id|merge-base|for-each-ref|stripspace|fmt-merge-msg',
    'cat-file|check-(attr|ignore|ref-format)|diff(-files|-index|-tree)?|ls-(files|remote|tree)|rev-(list|parse)',
    'remote get-url',
    'config (--list|--get\\S*|-z)|symbolic-ref --quiet|worktree list|hook list|interpret-trailers|verify-commit',
  ],
  /** Nothing refers to them yet. */
  objects: ['write-tree|hash-object|mktree|commit-tree|merge-tree|index-pack|pack-objects|unpack-objects'],
  /** Visible, unless the index is a private one. */
  index: ['read-tree|update-index'],
  visible: [
    'update-ref|symbolic-ref|refs migrate|branch|reflog|config --(local|file)|worktree add|init|hook run',
    'reset|checkout(-index)?|merge|fetch|push|commit|add',
  ],
};

/** Undefined for a command that is not listed. */
exports.effectOf = (command) =>
  Object.keys(EFFECTS).find((effect) => new RegExp(`^(${EFFECTS[effect].join('|')})( |$)`).test(command));

/** From the verb on. */
exports.withoutOptions = (args) => {
  const verb = args.findIndex((word, index) => !word.startsWith('-') && args[index - 1] !== '-c');
  return args.slice(Math.max(verb, 0));
};
