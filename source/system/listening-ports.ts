import fs from 'node:fs';
import { readText } from './files.ts';
import { isMacOS } from './platform.ts';
import { capture, SYSTEM_TOOLS } from './process.ts';
import { ifVisible, listProcesses } from './process-list.ts';

const LISTEN = '0A';

/** For each of `roots`, the TCP ports on which it or any process that it started is listening. */
export async function listeningPorts(roots: readonly number[]): Promise<Map<number, number[]>> {
  const [processes, portsOf] = await Promise.all([listProcesses(), isMacOS() ? askLsof() : askProc()]);
  const portsUnder = (root: number) => {
    const family = new Set([root]);
    // A Set's iterator also visits what is added on the way.
    for (const member of family)
      for (const { pid, parent, group } of processes)
        if (parent === member || group === member) family.add(pid);
    return [...new Set([...family].flatMap(portsOf))].sort((a, b) => a - b);
  };
  return new Map(roots.map((root) => [root, portsUnder(root)]));
}

function askProc(): (pid: number) => number[] {
  const rows = ['tcp', 'tcp6'].flatMap((table) => readText(`/proc/net/${table}`)?.split('\n') ?? []);
  const portOfSocket = new Map(
    rows
      .map((row) => row.trim().split(/\s+/))
      .filter((cells) => cells[3] === LISTEN)
      .map((cells) => [`socket:[${cells[9]}]`, Number.parseInt(cells[1]?.split(':')[1] ?? '', 16)]),
  );
  return (pid) =>
    (ifVisible(() => fs.readdirSync(`/proc/${pid}/fd`)) ?? []).flatMap(
      (name) => portOfSocket.get(ifVisible(() => fs.readlinkSync(`/proc/${pid}/fd/${name}`)) ?? '') ?? [],
    );
}

async function askLsof(): Promise<(pid: number) => number[]> {
  const args = ['-nPw', '-iTCP', '-sTCP:LISTEN', '-F', 'pn'];
  const { stdout } = await capture({ program: 'lsof', args, cwd: '/', env: SYSTEM_TOOLS });
  const blocks = stdout.toString().split(/^p/m);
  return (pid) =>
    (blocks.find((block) => block.startsWith(`${pid}\n`))?.match(/(?<=^n.*:)\d+$/gm) ?? []).map(Number);
}
