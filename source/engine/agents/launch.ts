import { processRecords } from '../../store/processes.ts';
import { type Command, findProgram } from '../../system/process.ts';
import { supervise } from '../../system/supervise.ts';
import type { Context } from '../core/context.ts';
import { worktreeEnvironment } from '../setup/environment.ts';
import type { Tools, Turn } from './drivers/driver.ts';
import type { Execution } from './execute.ts';
import { CONFIG_VARIABLE } from './tool-calls.ts';

export type Confine = (command: Command) => Command;

type Launching = Pick<Execution, 'agent' | 'session' | 'entry' | 'cwd'>;

const QUERY_MS = 120_000;
const MAX_QUERY_TEXT = 8 * 1024 * 1024;

/** The ways in which a driver may start the agent's program. */
export function launcher(
  context: Context,
  execution: Launching & Pick<Execution, 'signal'>,
  tools: Tools | undefined,
  confine: Confine,
): Pick<Turn, 'env' | 'start' | 'query'> {
  const { program, args: ownArgs, env } = agentCommand(context, execution, tools);
  const { agent, session, cwd, signal } = execution;
  const records = processRecords(context.layout);
  return {
    env,
    start({ args, env: more }, { stopItself } = {}) {
      const command = confine({ program, args: [...ownArgs, ...args], cwd, env: { ...env, ...more } });
      return supervise(command, {
        signal: stopItself ? undefined : signal,
        timeoutMs: agent.timeoutMs,
        input: session.command && context.stdin,
        records,
      });
    },
    async query(args) {
      const running = supervise(confine({ program, args, cwd, env }), {
        signal,
        timeoutMs: QUERY_MS,
        records,
      });
      const output = { stdout: '', stderr: '' };
      for (const stream of ['stdout', 'stderr'] as const) {
        running[stream].setEncoding('utf8').on('data', (text: string) => {
          if (output[stream].length > MAX_QUERY_TEXT) running.stop();
          else output[stream] += text;
        });
      }
      running.stdin.end();
      await running.ended;
      return output;
    },
  };
}

export function agentCommand(
  context: Context,
  { agent, session, entry, cwd }: Launching,
  tools: Tools | undefined,
): Command {
  const env = {
    ...(entry ? worktreeEnvironment(context, entry) : context.host.env),
    PWD: cwd,
    COPPICE_GATEWAY_TOKEN: undefined,
    [CONFIG_VARIABLE]: tools?.configFile,
  };
  const [name = '', ...args] = agent.command;
  // An agent may be installed in the source checkout, which is no longer on its PATH.
  const isCutOff = !session.command && !name.includes('/') && !findProgram(name, env, cwd);
  const program = (isCutOff && findProgram(name, context.host.env)) || name;
  return { program, args, cwd, env };
}
