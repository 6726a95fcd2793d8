type BuiltIn = {
  command: readonly string[];
  protocol: 'claude' | 'codex' | 'gemini' | 'opencode';
  /** The version that the tests run. */
  tested: string;
  signIn: string;
};

export const BUILT_IN = new Map<string, BuiltIn>([
  ['claude', { command: ['claude'], protocol: 'claude', tested: '2.1.358', signIn: 'claude auth login' }],
  ['codex', { command: ['codex'], protocol: 'codex', tested: '0.177.3', signIn: 'codex login' }],
  ['gemini', { command: ['gemini', '--acp'], protocol: 'gemini', tested: '0.72.0', signIn: 'gemini' }],
  [
    'opencode',
    { command: ['opencode', 'acp'], protocol: 'opencode', tested: '1.19.5', signIn: 'opencode auth login' },
  ],
]);
