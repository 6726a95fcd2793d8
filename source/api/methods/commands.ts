import * as z from 'zod/mini';
import { findEntry } from '../../engine/core/lookup.ts';
import { listCommands, startCommand, stopCommands } from '../../engine/sessions/terminals/commands.ts';
import { startedCommand } from '../../model/started-command.ts';
import { terminalSize } from '../../model/terminal/terminal.ts';
import { method, word } from '../method.ts';
import { byId } from './records.ts';

export const commandMethods = {
  'commands.list': method({
    scope: 'operator.admin',
    input: byId,
    output: z.object({
      commands: z.array(
        z.object({ name: z.string(), command: z.optional(z.string()), state: z.optional(startedCommand) }),
      ),
    }),
    handler: async (context, { id }) => ({
      commands: await listCommands(context, findEntry(context.registry, id, 'live')),
    }),
  }),
  'commands.start': method({
    scope: 'operator.admin',
    input: z.extend(byId, { name: word, size: z.optional(terminalSize) }),
    output: z.object({ id: z.string(), name: z.string(), port: z.number(), started: z.boolean() }),
    handler: (context, { id, name, size }) =>
      startCommand(context, findEntry(context.registry, id, 'live'), name, size),
  }),
  'commands.stop': method({
    scope: 'operator.admin',
    input: z.extend(byId, { name: z.optional(word) }),
    output: z.object({ id: z.string(), stopped: z.array(z.string()) }),
    handler: (context, { id, name }) => stopCommands(context, findEntry(context.registry, id, 'live'), name),
  }),
};
