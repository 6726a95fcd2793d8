import type { Handler } from './command.ts';

export const status: Handler = async ({ call, flags }) => {
  const json = await call('sessions.status', {});
  const { running, waiting, unseen } = json;
  const line = Object.entries({ running, waiting, unseen }).flatMap(([name, count]) =>
    count > 0 ? `${count} ${name}` : [],
  );
  const whole = [`Running: ${running}`, `Waiting for you: ${waiting}`, `Ended, and not yet seen: ${unseen}`];
  return { json, text: () => (flags.short ? line.join(', ') || 'idle' : whole.join('\n')) };
};
