import fs from 'node:fs';
import { PROJECT, World } from '../../support/world.ts';
import { attend, openSession } from './scripted.ts';

/** A step that waits for our next message. */
export const HEAR = 'read -r line; printf "%s\\n" "$line" >>"$ROOT/heard"';

export const ACP_AGENT = `exec "${process.execPath}" "${PROJECT}/fixtures/agents/acp-agent.js"`;

/** A session with a shell script in place of a built-in agent. `more` goes under [agent] in its file. */
export async function standInFor(agentId, { attended = false, more = '' } = {}) {
  const world = new World();
  const read = (name) => fs.readFileSync(`${world.root}/${name}`, 'utf8').trim().split('\n');
  /** A string is a line of the script; an object is printed as JSON. */
  const script = (...steps) => {
    const lines = steps.map((step) =>
      typeof step === 'string' ? step : `cat <<'END'\n${JSON.stringify(step)}\nEND`,
    );
    const start = `#!/bin/sh\nprintf '%s\\n' "$@" >"$ROOT/args"; : >"$ROOT/heard"`;
    world.write(`${world.root}/bin/${agentId}`, [start, ...lines, ''].join('\n'), 0o755);
  };
  script();
  world.env.PATH = `${world.root}/bin:${world.env.PATH}`;
  world.addAgent(agentId, `[agent]\n${more}`);
  if (attended) attend(world);
  const session = await openSession(world, { agentId, cwd: world.repo });
  return {
    world,
    session,
    script,
    play(...steps) {
      script(...steps);
      return session.send('say hello');
    },
    args: () => read('args'),
    heard: () => read('heard').map((line) => JSON.parse(line)),
  };
}
