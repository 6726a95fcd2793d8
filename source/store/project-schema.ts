import * as z from 'zod/mini';
import { AGENT_TERMINAL, SHELL_TERMINAL } from '../model/terminal/terminal.ts';
import { validate } from '../model/validate.ts';
import { branchTemplate, table } from './config-file.ts';
import { readToml } from './toml.ts';

// Whoever can commit to a repository writes this file. So it has no key for permissions or trust.

const text = z.string().check(
  z.minLength(1),
  z.refine((value) => !value.includes('\0'), 'must not hold a NUL character'),
);

function isInCheckout(path: string): boolean {
  const names = path.split('/').filter((name) => name !== '' && name !== '.');
  return !/^[/~]/.test(path) && names.length > 0 && !names.some((name) => /^\.(\.|git)$/i.test(name));
}

const MAX_PATHS = 1000;

const paths = z
  .array(
    text.check(
      z.refine(isInCheckout, 'must be a path inside the checkout, such as "web/node_modules"'),
      z.refine((path) => !/[*\\]/.test(path), 'must be spelled out, with / between folders and no * or \\'),
    ),
  )
  .check(z.maxLength(MAX_PATHS));

/** Each runs in a terminal of its name. */
function flawInName(name: string): string | undefined {
  if (name === AGENT_TERMINAL || name === SHELL_TERMINAL)
    return `is the name of a worktree's own ${name}; choose another`;
  return /^[a-z0-9][\w:.-]{0,39}$/i.test(name)
    ? undefined
    : 'must be named with up to 40 letters, digits and any of _ : . -';
}

const commands = z.record(z.string(), text.check(z.regex(/\S/, 'must not be blank'))).check((payload) => {
  for (const name of Object.keys(payload.value)) {
    const message = flawInName(name);
    if (message) payload.issues.push({ code: 'custom', path: [name], message, input: name });
  }
});

const projectFile = z.strictObject({
  create: table({ branch_template: branchTemplate }),
  dependencies: table({ folders: paths, key_files: paths }),
  commands: z.optional(commands),
});

export type ProjectFile = z.infer<typeof projectFile>;

export function readProjectFile(path: string): ProjectFile {
  return validate(projectFile, readToml(path) ?? {}, 'invalid-config', path);
}
