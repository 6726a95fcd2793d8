import { currentFolder } from './arguments.ts';
import type { Handler } from './command.ts';
import { connect } from './connect.ts';

export const ui: Handler = async (invocation) => {
  const { flags, host, signal } = invocation;
  if (flags.json || !process.stdin.isTTY || !process.stdout.isTTY)
    return (await import('./inspect.ts')).list(invocation);
  const client = await connect(host, { flags, prefersGateway: true, asUi: true });
  try {
    const { runUi } = await import('../tui/run.tsx');
    if (!signal.aborted)
      await invocation.withOwnSignals(() => runUi(client, { ...host, cwd: currentFolder() }));
  } finally {
    await client.close();
  }
  return undefined;
};
