/** Where a folder has two lockfiles for one language, the earlier counts. */
export const MANAGER_OF = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
  'npm-shrinkwrap.json': 'npm',
  'package-lock.json': 'npm',
  'uv.lock': 'uv',
  'poetry.lock': 'poetry',
  'Cargo.lock': 'cargo',
  'go.sum': 'go',
  'Gemfile.lock': 'bundler',
} as const;

export type Manager = (typeof MANAGER_OF)[keyof typeof MANAGER_OF];

export const LOCKFILES = Object.keys(MANAGER_OF);
