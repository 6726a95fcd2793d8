import { describe, expect } from 'vitest';
import { openSession } from '../engine/agents/scripted.ts';
import { addRealAgents, REAL_AGENTS, testWithRealAgents } from '../support/real-agents.ts';
import { Terminal } from '../support/terminal.ts';
import { World } from '../support/world.ts';

const test = testWithRealAgents();

describe.each(REAL_AGENTS)('%s', (agentId) => {
  test("opened interactively, shows the session's conversation", async () => {
    const world = new World();
    await addRealAgents(world);
    const session = await openSession(world, { agentId, cwd: world.repo });
    const { id, path } = session.worktree;
    expect((await session.send('remember marmalade')).exit).toBe('success');
    world.sh(trusting(world.repo, path)[agentId] ?? '', world.home);
    const { agentCommand } = await world.call('worktrees.enter', { id, withAgent: true });
    const terminal = new Terminal(world, `cd "${path}"; ${agentCommand.join(' ')}`, {
      env: { CI: 'false' },
      rows: 50,
    });
    terminal.emulator.onData((answer) => terminal.press(answer));
    await terminal.sees('remember marmalade');
  });
});

/** What each agent stores when its user has said that a repository is trusted. */
const trusting = (repo, path) => ({
  claude: `sed -i.bak 's|^{|{"projects": {"${repo}": {"hasTrustDialogAccepted": true}},|' .claude.json`,
  codex: `printf '[projects."%s"]\\ntrust_level = "trusted"\\n' "${repo}" >>.codex/config.toml`,
  gemini: `echo '{"${path}": "TRUST_FOLDER"}' >.gemini/trustedFolders.json`,
});
