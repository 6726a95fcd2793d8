import * as z from 'zod/mini';
import { noteInterruptions } from '../../engine/sessions/interruptions.ts';
import { toRow } from '../../engine/sessions/list.ts';
import { readScreen, typeInto } from '../../engine/sessions/terminals/ask.ts';
import { closeTerminal, closeTerminals } from '../../engine/sessions/terminals/close.ts';
import { chooseTerminal, findOwner } from '../../engine/sessions/terminals/find.ts';
import { beginViewing, endViewing, readOutput, writeInput } from '../../engine/sessions/terminals/viewing.ts';
import {
  type TerminalRow,
  terminalColours,
  terminalEnding,
  terminalOutput,
  terminalRow,
  terminalScreen,
  terminalSize,
} from '../../model/terminal/terminal.ts';
import { listTerminals } from '../../store/terminals.ts';
import { flag, method, word } from '../method.ts';

const byName = z.strictObject({ id: word, terminal: z.optional(word) });
const byViewer = z.strictObject({ viewerId: word });
const typed = z.string().check(z.maxLength(1024 * 1024));
const ok = z.object({ ok: z.literal(true) });
const OK = { ok: true as const };

export const terminalMethods = {
  'terminals.list': method({
    scope: 'operator.read',
    input: z.strictObject({ id: z.optional(word) }),
    output: z.object({ terminals: z.array(terminalRow) }),
    handler(context, { id }) {
      const owner = id === undefined ? undefined : findOwner(context, id).owner;
      return { terminals: listTerminals(context.layout, owner).map(({ protocol, lease, ...row }) => row) };
    },
  }),
  'terminals.screen': method({
    scope: 'operator.read',
    onlyWatches: true,
    input: z.extend(byName, { styled: flag, scrollback: flag, since: z.optional(z.number()) }),
    output: z.extend(terminalScreen, {
      name: z.string(),
      state: z.string(),
      isOpen: z.boolean(),
      ending: z.optional(terminalEnding),
    }),
    async handler(context, { id, terminal: wanted, ...parts }) {
      const before = chooseTerminal(context, id, wanted).terminal;
      const screen = await readScreen(context.layout, before, parts, context.signal);
      await noteInterruptions(context);
      const { terminal, session } = chooseTerminal(context, id, before.name);
      const { name, isOpen, ending } = terminal;
      return { ...screen, name, isOpen, ending, state: session ? toRow(session).state : stateOf(terminal) };
    },
  }),
  'terminals.type': method({
    scope: 'operator.admin',
    input: z.extend(byName, { text: typed, paste: flag }),
    output: ok,
    async handler(context, { id, terminal, text, paste }) {
      await typeInto(context.layout, chooseTerminal(context, id, terminal).terminal, text, { paste });
      return OK;
    },
  }),
  'terminals.close': method({
    scope: 'operator.admin',
    input: byName,
    output: z.object({ closed: z.boolean() }),
    handler: async (context, { id, terminal }) => ({
      closed: await closeTerminal(context, chooseTerminal(context, id, terminal).terminal),
    }),
  }),
  'terminals.closeAll': method({
    scope: 'operator.admin',
    isLocal: true,
    worksOnDamage: true,
    input: z.strictObject({}),
    output: z.object({ closed: z.number() }),
    handler: async (context) => ({ closed: (await closeTerminals(context)).length }),
  }),
  'terminals.attach': method({
    scope: 'operator.admin',
    input: z.extend(byName, { size: terminalSize }),
    output: z.object({ viewerId: z.string(), name: z.string(), detachKey: z.string() }),
    async handler(context, { id, terminal: wanted, size }) {
      const { terminal } = chooseTerminal(context, id, wanted);
      const viewerId = await beginViewing(context, terminal, size);
      return { viewerId, name: terminal.name, detachKey: context.config.terminal.detach_key };
    },
  }),
  // These three carry every key, and touch nothing that could need recovering.
  'terminals.read': method({
    scope: 'operator.admin',
    onlyWatches: true,
    worksOnDamage: true,
    input: byViewer,
    output: terminalOutput,
    handler: (context, { viewerId }) => readOutput(context, viewerId),
  }),
  'terminals.write': method({
    scope: 'operator.admin',
    worksOnDamage: true,
    input: z.extend(byViewer, {
      data: z.optional(typed),
      size: z.optional(terminalSize),
      colours: z.optional(terminalColours),
    }),
    output: ok,
    async handler(_context, { viewerId, ...input }) {
      await writeInput(viewerId, input);
      return OK;
    },
  }),
  'terminals.detach': method({
    scope: 'operator.admin',
    worksOnDamage: true,
    input: byViewer,
    output: ok,
    handler(_context, { viewerId }) {
      endViewing(viewerId);
      return OK;
    },
  }),
};

/** For a terminal that is no agent's. */
function stateOf({ ending }: TerminalRow): string {
  if (!ending) return 'running';
  return ending.wasClosed || ending.code === 0 ? 'stopped' : 'failed';
}
