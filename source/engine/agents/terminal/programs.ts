import { CoppiceError } from '../../../model/errors.ts';
import type { PermissionLevel } from '../../../model/session.ts';
import type { Environment } from '../../../system/process.ts';
import { toolFlags } from '../drivers/claude.ts';
import { serverSettings } from '../drivers/codex.ts';
import type { Launch, Tools } from '../drivers/driver.ts';
import { type GeminiLaunch, trustEnvironment } from '../drivers/gemini-trust.ts';
import { askingRules, parseRules } from '../drivers/opencode-rules.ts';
import type { Visit } from './conversations.ts';

export type Setting = GeminiLaunch & Pick<Visit, 'query'> & { level: PermissionLevel };

/** How a built-in agent's interactive program is given things for one launch. None is written to its settings. */
type Program = {
  prompt(text: string): string[];
  permissions: Record<PermissionLevel, string[]>;
  /** Matches a flag by which a user's own `interactive` command has chosen its permissions. */
  ownPermissions: RegExp;
  /** `mustType` keeps the prompt out of the arguments. */
  prepare(setting: Setting): Promise<Launch & { mustType?: boolean }> | (Launch & { mustType?: boolean });
};

export const PROGRAMS: Record<string, Program> = {
  claude: {
    prompt: (text) => ['--', text],
    permissions: {
      ask: ['--permission-mode', 'default'],
      edits: ['--permission-mode', 'acceptEdits'],
      all: ['--permission-mode', 'bypassPermissions'],
    },
    ownPermissions: /^--(permission-mode|dangerously-skip-permissions)/,
    // That tool would move the work to where no merge looks.
    prepare: ({ tools }) => ({
      args: ['--disallowedTools', 'EnterWorktree', ...(tools ? toolFlags(tools) : [])],
    }),
  },
  codex: {
    prompt: (text) => ['--', text],
    permissions: {
      ask: ['--sandbox', 'read-only', '--ask-for-approval', 'on-request'],
      edits: ['--sandbox', 'workspace-write', '--ask-for-approval', 'on-request'],
      all: ['--dangerously-bypass-approvals-and-sandbox'],
    },
    ownPermissions:
      /^(-[sap]$|--(sandbox|ask-for-approval|approve-for-me|profile|yolo|dangerously-bypass-approvals))/,
    // Its shared daemon would do the work with another launch's environment, and end with this terminal.
    prepare: ({ tools }) => ({
      args: [
        '--no-daemon',
        ...(tools ? ['--config', `mcp_servers.${tools.name}=${toToml(serverSettings(tools))}`] : []),
      ],
    }),
  },
  gemini: {
    prompt: (text) => [`--prompt-interactive=${text}`],
    permissions: {
      ask: ['--approval-mode', 'default'],
      edits: ['--approval-mode', 'auto_edit'],
      all: ['--approval-mode', 'yolo'],
    },
    ownPermissions: /^(-y$|--(approval-mode|yolo))/,
    prepare(setting) {
      const env = trustEnvironment(setting);
      // It would work on its prompt behind the question about trust, and the answer to that would approve a request too.
      return { args: [], env, mustType: Object.values(env).includes(undefined) };
    },
  },
  opencode: {
    prompt: (text) => [`--prompt=${text}`],
    permissions: { ask: [], edits: [], all: ['--auto'] },
    ownPermissions: /^--auto$/,
    async prepare({ level, tools, env, query }) {
      const withTools = tools && opencodeTools(tools, env);
      if (level !== 'ask') return { args: [], env: withTools };
      const own = parseRules(await query(['debug', 'config']));
      if (!own)
        throw new CoppiceError(
          'agent-unusable',
          'opencode did not show its permission rules.',
          'Try "opencode debug config".',
        );
      return { args: [], env: { ...withTools, ...askingRules(own) } };
    },
  },
};

function toToml(value: unknown): string {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([key, item]) => `${key}=${toToml(item)}`)
    .join(',')}}`;
}

function opencodeTools({ name, command, args, env: environment }: Tools, env: Environment): Environment {
  try {
    const own = JSON.parse(env.OPENCODE_CONFIG_CONTENT || '{}');
    const mcp = { ...own.mcp, [name]: { type: 'local', command: [command, ...args], environment } };
    return { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...own, mcp }) };
  } catch {
    // The user's own, which may have comments, matters more than our tools.
    return {};
  }
}
