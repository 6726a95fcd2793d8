// What the demo's scripted agents do. fixtures/agents/script.js describes their prompts.

const auth = (condition, extra = '') => `import { findUser } from './users.ts';
${extra}
export function signIn(token: string) {
  if (${condition}) {
    return findUser(token);
  }
  throw new Error('Not signed in');
}
`;

const write = (path, text) => `write ${path} ${text.trimEnd().replaceAll('\n', '\\n')}`;

export const FILES = {
  '.gitignore': '.env\nnode_modules/\n',
  '.worktreeinclude': '.env\n',
  '.env': 'THEME=light\n',
  'README.md': '# Shop\n',
  'src/auth.ts': auth('token'),
  'src/cart.ts': 'export const total = (prices: number[]) => prices.reduce((sum, price) => sum + price);\n',
};

export const CARDS = [
  {
    title: 'Total an empty cart',
    status: 'ready',
    priority: 'high',
    prompt: [
      write(
        'src/cart.ts',
        'export const total = (prices: number[]) =>\n  prices.reduce((sum, price) => sum + price, 0);',
      ),
      'commit Total an empty cart',
      'say An empty cart now costs nothing.',
    ].join('\n'),
  },
  {
    title: 'Upgrade the payment client',
    status: 'ready',
    prompt: `${write('NOTES.md', 'The new client needs a key.')}\nfail No payment key`,
  },
  {
    title: 'Test the cart',
    status: 'ready',
    waitsFor: 0,
    prompt: `${write('test/cart.ts', '// An empty cart totals 0.')}\ncommit Test the cart`,
  },
  {
    title: 'Write the README',
    status: 'todo',
    priority: 'low',
    prompt: write('README.md', '# Shop\n\nIt sells things.'),
  },
];

/** It runs headless, and suggests a further task. */
export const HEADLESS = {
  worktreeName: 'rate-limit',
  message: [
    write('src/auth.ts', auth('token && withinLimit(token)')),
    `spawn Remove the unused guest checkout | ${['say Nothing calls it.', 'write CHANGES.md Guest checkout is gone.', 'commit Remove the guest checkout'].join('\\n')} | It is dead code that still reads tokens.`,
    ...Array.from({ length: 200 }, (_, n) => `say Load test, round ${n + 1}: no errors\nsleep 3`),
  ].join('\n'),
};

/** What the live agent does, by its prompt. */
export const LIVE = {
  'Add a CSV export': [
    write(
      'src/export.ts',
      "export const toCsv = (rows: string[][]) =>\n  rows.map((row) => row.join(',')).join(';');",
    ),
    'commit Export orders as CSV',
    'say Orders can now be exported. Shall I add a button for it?',
  ],
  'Reject expired tokens': [
    'say Expired tokens are still accepted. Fixing that.',
    write(
      'src/tokens.ts',
      "export const expired = (token: string) =>\n  Number(token.split('.')[1]) < Date.now();",
    ),
    write('src/auth.ts', auth('token && !expired(token)', "import { expired } from './tokens.ts';\n")),
    'commit Reject expired tokens',
    'ask npm test -- auth',
    'say All tests pass.',
  ],
};

export function scriptFor(prompt) {
  const anyOther = [
    'say I only follow a script, so I will note that down.',
    'sleep 3',
    write('TODO.md', prompt),
    'say Done.',
  ];
  return (Object.hasOwn(LIVE, prompt) ? LIVE[prompt] : anyOther).join('\n');
}
