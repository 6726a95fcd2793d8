import type { HealthReport } from '../model/health.ts';
import { formatSize, printable } from '../model/text.ts';
import { currentFolder } from './arguments.ts';
import { columns } from './columns.ts';
import { EXIT, type Handler } from './command.ts';

export const doctor: Handler = async ({ flags, call }) => {
  const json = await call('state.doctor', { fix: flags.fix, repoRoot: currentFolder() });
  return { json, text: () => describeHealth(json), exitCode: json.ok ? EXIT.done : EXIT.failed };
};

async function describeHealth({
  git,
  node,
  backend,
  stateDir,
  disk,
  spares,
  findings,
}: HealthReport): Promise<string> {
  const used = `worktrees ${formatSize(disk.worktreesBytes)}, snapshots ${formatSize(disk.snapshotsBytes)}, spares ${formatSize(disk.sparesBytes)}`;
  const facts = await columns([
    ['git', git ?? 'unusable'],
    ['Node', node],
    [
      'Backend',
      backend === 'nodegit'
        ? 'nodegit in the UI and the gateway; git elsewhere'
        : 'git (nodegit is not installed)',
    ],
    ['State', stateDir],
    ['Disk', `${used}; ${formatSize(disk.freeBytes)} free`],
    ...spares.map(({ repoRoot }) => ['Spare', repoRoot]),
  ]);
  const lines = findings.map(
    ({ subject, problem, remedy, fixed }) =>
      `${fixed ? 'fixed' : 'problem'}: ${subject}: ${problem}\n  ${remedy}`,
  );
  return `${facts}\n\n${printable(lines.join('\n')) || 'Registry, disk and git agree.'}`;
}
