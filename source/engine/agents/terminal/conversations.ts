import fs from 'node:fs';
import { join } from 'node:path';
import { exists, listFolder, lstat, readText } from '../../../system/files.ts';
import type { Environment } from '../../../system/process.ts';

// Where each agent keeps its conversations. We only ever read there.

export type User = { env: Environment; home: string };

/** A launch in a terminal, in which a person may have begun any number of conversations. */
export type Visit = User & {
  cwd: string;
  from: number;
  to: number;
  /** Runs the agent's program with these arguments, and gives what it printed. */
  query(args: readonly string[]): Promise<string>;
};

export type Archive = {
  /** Absent where asking would take seconds. */
  has?(id: string, user: User): boolean;
  /** The conversation that was last spoken in during the visit. */
  latest(visit: Visit): Promise<string | undefined> | string | undefined;
};

const HEAD_BYTES = 256 * 1024;

const claudeProjects = ({ env, home }: User) =>
  join(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'projects');
const geminiProjects = ({ env, home }: User) => inside(join(env.GEMINI_CLI_HOME || home, '.gemini/tmp'));
const codexRollouts = ({ env, home }: User) =>
  inside(join(env.CODEX_HOME || join(home, '.codex'), 'sessions'))
    .flatMap(inside)
    .flatMap(inside)
    .flatMap(inside);

export const ARCHIVES: Record<string, Archive> = {
  claude: {
    has: (id, user) => inside(claudeProjects(user)).some((project) => exists(join(project, `${id}.jsonl`))),
    latest(visit) {
      const files = inside(join(claudeProjects(visit), visit.cwd.replace(/[^a-zA-Z0-9]/g, '-')));
      return /([0-9a-f-]{36})\.jsonl$/.exec(written(visit, files).find(hasAnswer) ?? '')?.[1];
    },
  },
  codex: {
    has: (id, user) => codexRollouts(user).some((path) => path.includes(id)),
    latest: (visit) =>
      written(visit, codexRollouts(visit))
        .map((path) => firstRecord(path).payload)
        .find((thread) => thread?.cwd === visit.cwd && (thread.thread_source ?? 'user') === 'user')?.id,
  },
  gemini: {
    has: (id, user) =>
      geminiProjects(user).some((project) =>
        listFolder(join(project, 'chats')).some((name) => name.includes(`-${id.slice(0, 8)}.json`)),
      ),
    latest(visit) {
      const project = geminiProjects(visit).find(
        (folder) => readText(join(folder, '.project_root'))?.trim() === visit.cwd,
      );
      const file = project && written(visit, inside(join(project, 'chats'))).find(hasAnswer);
      return file && firstRecord(file).sessionId;
    },
  },
  opencode: {
    async latest({ query, cwd, from, to }) {
      const listed: { id: string; directory: string; created: number; updated: number }[] = JSON.parse(
        (await query(['session', 'list', '--format', 'json'])) || '[]',
      );
      return listed
        .filter(({ directory, created, updated }) => directory === cwd && updated >= from && created <= to)
        .sort((a, b) => b.updated - a.updated)[0]?.id;
    },
  },
};

const inside = (folder: string) => listFolder(folder).map((name) => join(folder, name));

/** The files that were written during the visit, newest first. */
function written({ from, to }: Visit, paths: string[]): string[] {
  return paths
    .flatMap((path) => {
      const stats = lstat(path);
      return stats?.isFile() && stats.mtimeMs >= from && stats.birthtimeMs <= to
        ? [{ path, at: stats.mtimeMs }]
        : [];
    })
    .sort((a, b) => b.at - a.at)
    .map(({ path }) => path);
}

const hasAnswer = (path: string) => /"type": ?"(assistant|gemini)"/.test(headOf(path));

function firstRecord(path: string): {
  sessionId?: string;
  payload?: { id?: string; cwd?: string; thread_source?: string };
} {
  try {
    return { ...JSON.parse(headOf(path).split('\n', 1)[0] ?? '') };
  } catch {
    return {};
  }
}

function headOf(path: string): string {
  const descriptor = fs.openSync(path, 'r');
  try {
    const bytes = Buffer.alloc(HEAD_BYTES);
    return bytes.toString('utf8', 0, fs.readSync(descriptor, bytes));
  } finally {
    fs.closeSync(descriptor);
  }
}
