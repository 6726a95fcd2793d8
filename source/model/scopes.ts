/** Weakest first: each includes those before it. */
export const SCOPES = ['operator.read', 'operator.write', 'operator.admin'] as const;
export type Scope = (typeof SCOPES)[number];

export function allows(held: readonly Scope[], needed: Scope): boolean {
  return held.some((scope) => SCOPES.indexOf(scope) >= SCOPES.indexOf(needed));
}
