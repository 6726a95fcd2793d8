import fs from 'node:fs';
import { listFolder } from './files.ts';
import { isMacOS } from './platform.ts';
import { capture, SYSTEM_TOOLS } from './process.ts';

export type Listed = { pid: number; parent: number; group: number; zombie: boolean };
export type OpenFile = { pid: number; program: string; path: string };

export async function listProcesses(): Promise<Listed[]> {
  if (!isMacOS()) return pidsInProc().flatMap((pid) => describeProcess(pid) ?? []);
  const rows = await linesOf('ps', ['-Ao', 'pid=,stat=,ppid=,pgid=']);
  return rows.map((row) => row.trim().split(/\s+/)).map(([pid, ...rest]) => toListed(Number(pid), rest));
}

/** Only where there is a /proc. */
export function describeProcess(pid: number): Listed | undefined {
  const stat = isMacOS() ? undefined : readProc(pid, 'stat');
  return stat ? toListed(pid, stat.slice(stat.lastIndexOf(')') + 2).split(' ')) : undefined;
}

/** What `variable` was when each process started, for those that have it and let us see it. */
export async function valuesOfVariable(variable: string): Promise<Map<number, string>> {
  const values = new Map<number, string>();
  if (isMacOS()) {
    // The environment follows the arguments, which may mention the variable too.
    const last = new RegExp(`.* ${variable}=(\\S*)`);
    for (const row of await linesOf('ps', ['-AEww', '-o', 'pid=,command='])) {
      const value = last.exec(row)?.[1];
      if (value !== undefined) values.set(Number.parseInt(row, 10), value);
    }
    return values;
  }
  const setting = new RegExp(`(?:^|\0)${variable}=([^\0]*)`);
  for (const pid of pidsInProc()) {
    const value = setting.exec(readProc(pid, 'environ') ?? '')?.[1];
    if (value !== undefined) values.set(pid, value);
  }
  return values;
}

/** The working folders and open files that `wanted` picks; with `descriptor`, only what is open under that number. */
export async function findOpenFiles(wanted: (path: string) => boolean, descriptor?: number) {
  if (isMacOS()) return (await askLsof(descriptor)).filter(({ path }) => wanted(path));
  return pidsInProc().flatMap((pid): OpenFile[] => {
    const links =
      descriptor === undefined
        ? ['cwd', ...(ifVisible(() => fs.readdirSync(`/proc/${pid}/fd`)) ?? []).map((name) => `fd/${name}`)]
        : [`fd/${descriptor}`].filter((link) => fs.existsSync(`/proc/${pid}/${link}`));
    const paths = links.flatMap((link) => ifVisible(() => fs.readlinkSync(`/proc/${pid}/${link}`)) ?? []);
    return paths.filter(wanted).map((path) => ({ pid, program: readProc(pid, 'comm')?.trim() ?? '', path }));
  });
}

/** Lists all, since asking `lsof` about a folder makes it walk the folder. */
async function askLsof(descriptor?: number): Promise<OpenFile[]> {
  const only = descriptor === undefined ? [] : ['-d', String(descriptor)];
  const files: OpenFile[] = [];
  let pid = 0;
  let program = '';
  for (const line of await linesOf('lsof', ['-nPw', '+c', '0', '-F', 'pcn', ...only])) {
    const value = line.slice(1);
    if (line.startsWith('p')) pid = Number(value);
    else if (line.startsWith('c')) program = unescaped(value);
    else if (line.startsWith('n')) files.push({ pid, program, path: unescaped(value) });
  }
  return files;
}

const ESCAPES: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', '\\': '\\' };

/** Without a locale, `lsof` spells out every byte that is not printable ASCII. */
function unescaped(text: string): string {
  const bytes = text.replace(/\\(x[0-9a-f]{2}|[bfnrt\\])/g, (_, code: string) => {
    return ESCAPES[code] ?? String.fromCharCode(Number.parseInt(code.slice(1), 16));
  });
  return Buffer.from(bytes, 'latin1').toString();
}

async function linesOf(program: string, args: string[]): Promise<string[]> {
  const { stdout } = await capture({ program, args, cwd: '/', env: SYSTEM_TOOLS });
  return stdout.toString('latin1').split('\n').filter(Boolean);
}

const pidsInProc = () => listFolder('/proc').flatMap((name) => (/^\d+$/.test(name) ? Number(name) : []));

function toListed(pid: number, [state, parent, group]: string[]): Listed {
  return { pid, parent: Number(parent), group: Number(group), zombie: state?.startsWith('Z') ?? false };
}

const readProc = (pid: number, file: string) =>
  ifVisible(() => fs.readFileSync(`/proc/${pid}/${file}`, 'utf8'));

/** A process may end at any moment, or be someone else's. */
export function ifVisible<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
