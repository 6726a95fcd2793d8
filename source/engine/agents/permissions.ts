import type { PermissionLevel, PermissionRequest } from '../../model/session.ts';
import { onlyCommits } from './only-commits.ts';
import type { TurnOutput } from './turn-output.ts';
import { isWorktreeFile } from './worktree-file.ts';

type Option = PermissionRequest['options'][number];

/** Resolves to the chosen option's id, or to nothing when there is nobody to ask. `signal` withdraws it. */
export type Ask = (
  request: Omit<PermissionRequest, 'id'>,
  signal: AbortSignal,
) => Promise<string | undefined>;

/** A request that was refused because there was nobody to ask. `onlyCommits`: it was a plain `git add` or `git commit`. */
export type Denial = { title: string; onlyCommits: boolean };

/** What an agent asks to do. */
export type Action = {
  title: string;
  /** The shell command, if it does no more than run one. */
  command?: string;
  /** Every path that it changes, if it does no more than edit files. */
  edits?: readonly string[];
  isOurTool?: boolean;
};

type Setting = {
  level: PermissionLevel;
  root: string;
  cwd: string;
  ask: Ask;
  turnOutput: TurnOutput;
  signal: AbortSignal;
};

const MAX_TITLE = 20_000;
const MAX_OPEN = 32;
const MAX_DENIALS = 100;

const ALLOW: Option = { id: 'allow', name: 'Allow', kind: 'allow_once' };
export const DENY: Option = { id: 'deny', name: 'Deny', kind: 'reject_once' };

/** Decides every agent's requests in one way: by the level, else by a person. What nobody answers is refused. */
export class Permissions {
  readonly denied: Denial[] = [];
  readonly #setting: Setting;
  readonly #open = new Set<AbortController>();

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  async allows(action: Action, withdrawal?: AbortController): Promise<boolean> {
    return (await this.choose(action, [ALLOW, DENY], withdrawal)) === ALLOW;
  }

  /** Resolves to nothing if it is refused with nobody's choice. */
  async choose(
    action: Action,
    options: Option[],
    withdrawal = new AbortController(),
  ): Promise<Option | undefined> {
    const { ask, turnOutput, signal } = this.#setting;
    const { title } = action;
    const yes = options.find(({ kind }) => kind === 'allow_once');
    if (signal.aborted) return undefined;
    if (!yes) return this.#refuse(action, 'the agent offers no way to allow it just once');
    if (this.#isGranted(action)) return yes;
    if (title.length > MAX_TITLE)
      return this.#refuse({ ...action, title: `${title.slice(0, 200)}…` }, 'it is too long to show whole');
    if (this.#open.size >= MAX_OPEN) return this.#refuse(action, 'too many requests are open');
    this.#open.add(withdrawal);
    const answer = await ask({ title, options }, withdrawal.signal).catch(() => undefined);
    this.#open.delete(withdrawal);
    if (signal.aborted || withdrawal.signal.aborted) return undefined;
    const chosen = options.find(({ id }) => id === answer);
    if (!chosen) return this.#refuse(action, 'there was nobody to ask');
    turnOutput.line('system', `Permission for "${title}": ${chosen.name}.`);
    return chosen;
  }

  withdrawAll(): void {
    for (const withdrawal of this.#open) withdrawal.abort();
  }

  #isGranted({ edits = [], isOurTool }: Action): boolean {
    const { level, root, cwd } = this.#setting;
    if (level === 'all' || isOurTool) return true;
    return level === 'edits' && edits.length > 0 && edits.every((path) => isWorktreeFile(root, cwd, path));
  }

  #refuse({ title: whole, command }: Action, cause: string): undefined {
    const title = whole.slice(0, MAX_TITLE);
    this.#setting.turnOutput.line('system', `Permission for "${title}": refused, because ${cause}.`);
    const denial = { title, onlyCommits: command !== undefined && onlyCommits(command) };
    // Counted by kind, so that no number of refused commits hides a refusal that matters.
    const alike = this.denied.filter((other) => other.onlyCommits === denial.onlyCommits);
    if (alike.length < MAX_DENIALS && !alike.some((other) => other.title === title)) this.denied.push(denial);
  }
}
