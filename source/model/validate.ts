import * as z from 'zod/mini';
import english from 'zod/v4/locales/en.js';
import { CoppiceError, type ErrorCode } from './errors.ts';

/** Parses `value`, or fails with a message that names `where` and each wrong key. */
export function validate<Schema extends z.ZodMiniType>(
  schema: Schema,
  value: unknown,
  code: ErrorCode,
  where: string,
): z.output<Schema> {
  const parsed = z.safeParse(schema, value, { error: english().localeError });
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.slice(0, 5).map((issue) => {
    const isEmpty = issue.code === 'too_small' && issue.origin === 'string' && issue.minimum === 1;
    const problem = isEmpty ? 'must not be empty' : issue.message;
    if (issue.code !== 'unrecognized_keys') return `${issue.path.join('.') || 'value'}: ${problem}`;
    return `unknown key ${issue.keys.map((key) => `"${[...issue.path, key].join('.')}"`).join(', ')}`;
  });
  throw new CoppiceError(code, `${where}: ${problems.join('; ')}`);
}
