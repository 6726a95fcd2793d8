import { printable } from '../model/text.ts';
import { BoundedLog } from '../system/bounded-log.ts';
import type { Environment } from '../system/process.ts';
import type { Layout } from './layout.ts';

const MAX_BYTES = 1024 * 1024;
const MAX_ENTRY = 32 * 1024;
/** A shorter value would be found in any text. */
const MIN_SECRET = 8;
const SECRET_NAME = /KEY|TOKEN|SECRET|PASS|CREDENTIAL|AUTH|COOKIE/i;
const OUR_TOKEN = /coppice_[\w-]{43}/g;
const URL_CREDENTIALS = /(?<=:\/\/)[^\s/@]{1,1024}(?=@)/g;

/** One failure may pass several places that would log it. */
const logged = new WeakSet<object>();

/** `debug.log`: what went wrong and where, without the secrets of `env`. Writing to it never fails. */
export class DebugLog {
  readonly #file: BoundedLog<never>;
  readonly #env: Environment;

  constructor(layout: Layout, env: Environment) {
    this.#file = new BoundedLog(layout.debugLog, MAX_BYTES);
    this.#env = env;
  }

  async failure(what: string, error: unknown): Promise<void> {
    if (error instanceof Object) {
      if (logged.has(error) || ('cause' in error && logged.has(Object(error.cause)))) return;
      logged.add(error);
    }
    const { sourceStack } = await import('../system/source-stack.ts');
    this.note(`${what} failed\n${sourceStack(error)}`);
  }

  note(text: string): void {
    const safe = printable(this.#withoutSecrets(text));
    // The stack comes last, after a message of any length.
    const short =
      safe.length > MAX_ENTRY ? `${safe.slice(0, MAX_ENTRY / 2)} […] ${safe.slice(-MAX_ENTRY / 2)}` : safe;
    try {
      this.#file.appendText(`${new Date().toISOString()} [${process.pid}] ${short}\n`);
    } catch {
      // A full disk is often the failure itself.
    }
  }

  #withoutSecrets(text: string): string {
    const secrets = Object.entries(this.#env).filter(
      ([name, value = '']) => SECRET_NAME.test(name) && value.length >= MIN_SECRET,
    );
    return secrets
      .reduce((rest, [name, value = '']) => rest.replaceAll(value, `<${name}>`), text)
      .replace(OUR_TOKEN, '<token>')
      .replace(URL_CREDENTIALS, '<credentials>');
  }
}
