import type { Layout } from '../store/layout.ts';
import { ensureAdminToken, listTokens, matchToken, type StoredToken, tokensFile } from '../store/tokens.ts';
import { lstat } from '../system/files.ts';

/** The tokens that a gateway accepts, as other processes create and revoke them. */
export class Keyring {
  readonly #layout: Layout;
  readonly #admin: StoredToken;
  #cached = { stamp: '', tokens: [] as StoredToken[] };

  constructor(layout: Layout) {
    this.#layout = layout;
    this.#admin = ensureAdminToken(layout);
  }

  /** The admin token works even when the file of the others is damaged. */
  find(offered: string): StoredToken | undefined {
    return matchToken([this.#admin], offered) ?? matchToken(this.#issued(), offered);
  }

  isRevoked(token: StoredToken): boolean {
    try {
      return token !== this.#admin && !this.#issued().some(({ sha256 }) => sha256 === token.sha256);
    } catch {
      // It cannot be shown to be valid.
      return true;
    }
  }

  #issued(): StoredToken[] {
    const stats = lstat(tokensFile(this.#layout));
    const stamp = `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
    if (stamp !== this.#cached.stamp) this.#cached = { stamp, tokens: listTokens(this.#layout) };
    return this.#cached.tokens;
  }
}
