import type { Git } from './git.ts';

/** Git's settings, read once. Keys are as git prints them: lower case, but for the subsection. */
export class GitConfig {
  readonly entries: readonly [key: string, value: string][];

  constructor(entries: [string, string][]) {
    this.entries = entries;
  }

  get(key: string): string | undefined {
    return this.entries.findLast(([name]) => name === key)?.[1];
  }

  all(key: string): string[] {
    return this.entries.filter(([name]) => name === key).map(([, value]) => value);
  }

  isTrue(key: string): boolean {
    return /^(true|yes|on|1)$/i.test(this.get(key) ?? '');
  }

  /** The settings of one section, such as `branch.main`, without that prefix. */
  section(name: string): [string, string][] {
    return this.entries
      .filter(([key]) => key.slice(0, key.lastIndexOf('.')) === name)
      .map(([key, value]) => [key.slice(name.length + 1), value]);
  }
}

export async function readConfig(git: Git): Promise<GitConfig> {
  const items = (await git.text(['config', '--list', '-z'])).split('\0').slice(0, -1);
  return new GitConfig(
    items.map((item) => {
      const end = item.indexOf('\n');
      return end < 0 ? [item, 'true'] : [item.slice(0, end), item.slice(end + 1)];
    }),
  );
}

/** Makes `branch.<name>` hold exactly `settings`. */
export async function setBranchConfig(git: Git, name: string, settings: [string, string][]): Promise<void> {
  await git.attempt(['config', '--local', '--remove-section', `branch.${name}`]);
  for (const [key, value] of settings) {
    await git.text(['config', '--local', '--add', '--', `branch.${name}.${key}`, value]);
  }
}

/** Makes a local branch follow a remote's `ref`, and leaves its other settings. */
export async function setUpstream(
  git: Git,
  name: string,
  to: { remote: string; ref: string },
): Promise<void> {
  await git.text(['config', '--local', '--replace-all', '--', `branch.${name}.remote`, to.remote]);
  await git.text(['config', '--local', '--replace-all', '--', `branch.${name}.merge`, to.ref]);
}

export async function setConfigIn(git: Git, file: string, key: string, value: string): Promise<void> {
  await git.in('/').text(['config', '--file', file, '--', key, value]);
}
