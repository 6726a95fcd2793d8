import { type Command, from } from '../command.ts';

const shell = from(() => import('../shell-init.ts'));
const completion = from(() => import('../complete.ts'));
const claude = from(() => import('../claude-hooks.ts'));

export const TOOLS: Command[] = [
  {
    name: 'shell-init',
    args: ['SHELL'],
    summary: 'Print "coppice cd" and completion for bash, zsh or fish',
    example: 'eval "$(coppice shell-init bash)"',
    load: shell('shellInit'),
  },
  {
    name: 'cd',
    args: ['ID'],
    summary: "Change to a worktree's folder, or with - to the source checkout; needs shell-init",
    example: 'coppice cd fix-login',
    load: shell('cd'),
  },
  {
    name: 'complete',
    takesCommand: true,
    hidden: true,
    summary: 'Print what could complete the last word',
    example: 'coppice complete -- remove fi',
    load: completion('complete'),
  },
  {
    name: 'hook claude-create',
    summary: "Serve Claude Code's WorktreeCreate hook",
    example: `echo '{"cwd": ".", "name": "spike"}' | coppice hook claude-create`,
    load: claude('create'),
  },
  {
    name: 'hook claude-remove',
    summary: "Serve Claude Code's WorktreeRemove hook",
    example: `echo '{"worktree_path": "/path/to/spike"}' | coppice hook claude-remove`,
    load: claude('remove'),
  },
  {
    name: 'hook claude-settings',
    summary: "Print the hooks to paste into Claude Code's settings.json",
    example: 'coppice hook claude-settings',
    load: claude('settings'),
  },
];
