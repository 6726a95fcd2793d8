import * as z from 'zod/mini';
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

const paths = z.array(
  text.check(z.refine(isInCheckout, 'must be a path inside the checkout, such as "web/node_modules"')),
);

const projectFile = z.strictObject({
  create: table({ branch_template: branchTemplate }),
  dependencies: table({ folders: paths, key_files: paths }),
  commands: z.optional(z.record(z.string(), text)),
});

export type ProjectFile = z.infer<typeof projectFile>;

export function readProjectFile(path: string): ProjectFile {
  return validate(projectFile, readToml(path) ?? {}, 'invalid-config', path);
}
