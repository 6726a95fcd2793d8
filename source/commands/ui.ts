import { currentFolder } from './arguments.ts';
import type { Handler, Invocation } from './command.ts';
import { connect } from './connect.ts';
import type { Flags } from './flags.ts';

export const ui: Handler = async (invocation) =>
  canShowUi(invocation.flags) ? showUi(invocation) : (await import('./inspect.ts')).list(invocation);

export const canShowUi = ({ json }: Flags) => !json && process.stdin.isTTY && process.stdout.isTTY;

/** With `review`, it opens on the review of that worktree. */
export async function showUi(
  invocation: Invocation,
  { review }: { review?: string } = {},
): Promise<undefined> {
  const { flags, host, signal } = invocation;
  // The gateway starts while the UI's code loads.
  const connecting = connect(host, {
    flags,
    gateway: 'always',
    asking: 'always',
    asUi: true,
    asksTrust: true,
    signal,
  });
  const [client, { runUi }] = await Promise.all([connecting, loadUi()]);
  try {
    const reviewing = review === undefined ? undefined : await client.call('worktrees.get', { id: review });
    if (!signal.aborted)
      await invocation.withOwnSignals(() => runUi(client, { ...host, cwd: currentFolder() }, reviewing));
  } finally {
    await client.close();
  }
  return undefined;
}

/** As under `--no-experimental-fetch`. Given a `fetch`, Ink's layout engine loads an HTTP client to read its own inline code. */
function loadUi() {
  Reflect.deleteProperty(globalThis, 'fetch');
  return import('../tui/run.tsx');
}
