import { currentFolder } from './arguments.ts';
import type { Handler } from './command.ts';
import { connect } from './connect.ts';

export const ui: Handler = async (invocation) => {
  const { flags, host, signal } = invocation;
  if (flags.json || !process.stdin.isTTY || !process.stdout.isTTY)
    return (await import('./inspect.ts')).list(invocation);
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
    if (!signal.aborted)
      await invocation.withOwnSignals(() => runUi(client, { ...host, cwd: currentFolder() }));
  } finally {
    await client.close();
  }
  return undefined;
};

/** As under `--no-experimental-fetch`. Given a `fetch`, Ink's layout engine loads an HTTP client to read its own inline code. */
function loadUi() {
  Reflect.deleteProperty(globalThis, 'fetch');
  return import('../tui/run.tsx');
}
