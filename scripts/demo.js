// Opens the UI on a scratch repository with scripted agents. It needs no account and leaves nothing behind.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { CLI, setScene } from './demo/scene.js';

// A signal must not skip the cleaning up.
let ui;
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
  process.on(signal, () => signal !== 'SIGINT' && ui?.kill(signal));

console.error('Setting up a scratch repository with scripted agents…');
const { repo, env, close } = await setScene();
try {
  ui = spawn(process.execPath, [CLI], { cwd: repo, env, stdio: 'inherit' });
  [process.exitCode] = await once(ui, 'exit');
} finally {
  await close();
}
