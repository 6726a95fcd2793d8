import fs from 'node:fs';
import { createServer } from 'node:net';
import { dirname } from 'node:path';
import type { TrackerSpec } from '../../model/agent-report.ts';
import { startWithout } from '../../system/start-without.ts';

const MAX_AT_ONCE = 3;
const MAX_TOOL_CALLS = 8;
const TOOL_CALL_MS = 30_000;

/**
 * Has a short Coppice command do what needs the engine: checkpoints, notifications and tool calls. So they need no
 * gateway, and have the environment of the agent's caller, which only this process still knows.
 */
export class Errands {
  readonly #spec: TrackerSpec;
  readonly #descriptors: readonly number[];
  #running = 0;
  #isDue = false;

  constructor(spec: TrackerSpec, descriptors: readonly number[]) {
    this.#spec = spec;
    this.#descriptors = descriptors;
    if (spec.toolSocket) this.#serveTools(spec.toolSocket);
  }

  /** Only an urgent one is sure to be over when this resolves. */
  async catchUp({ isUrgent = false } = {}): Promise<void> {
    this.#isDue = this.#running >= MAX_AT_ONCE && !isUrgent;
    if (this.#isDue) return;
    this.#running++;
    await this.#start('agent-report');
    this.#running--;
    if (this.#isDue) void this.catchUp();
  }

  close(): void {
    const { toolSocket } = this.#spec;
    if (toolSocket) fs.rmSync(dirname(toolSocket), { recursive: true, force: true });
  }

  #serveTools(path: string): void {
    const server = createServer({ allowHalfOpen: true }, (socket) => {
      socket.on('error', () => {}).setTimeout(TOOL_CALL_MS, () => socket.destroy());
      void this.#start('agent-tool', socket).then(() => socket.end());
    });
    server.maxConnections = MAX_TOOL_CALLS;
    server
      .on('error', () => {})
      .listen(path)
      .unref();
  }

  #start(command: string, peer?: Parameters<typeof startWithout>[2]): Promise<void> {
    const {
      words: [program = '', ...args],
      key,
      env,
    } = this.#spec.coppice;
    return startWithout(this.#descriptors, { program, args: [...args, command, key], env }, peer);
  }
}
