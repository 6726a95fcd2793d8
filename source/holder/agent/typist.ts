/** The sender of a prompt takes the turn's checkpoint first, and may die over it. */
const CHECKPOINT_MS = 120_000;
/** An Enter that comes with a paste is taken for part of it. So it waits for the paste to be drawn, and a little more. */
export const ENTER_MS = 200;
const UNDRAWN_MS = 3000;

type Keyboard = { write(text: string): void; isBracketedPaste(): boolean };

/** Types one prompt: as one paste, and then Enter. */
export class Typist {
  #job: { prompt: string; at: number; isPasted?: boolean; isDrawn?: boolean } | undefined;
  readonly #keyboard: Keyboard;

  constructor(keyboard: Keyboard) {
    this.#keyboard = keyboard;
  }

  get isPasted(): boolean {
    return this.#job?.isPasted === true;
  }

  take(prompt: string, now: number, { isHeld = false } = {}): void {
    if (!this.#job?.isPasted) this.#job = { prompt, at: isHeld ? now + CHECKPOINT_MS : now };
  }

  printed(now: number): void {
    if (this.#job?.isPasted && !this.#job.isDrawn)
      Object.assign(this.#job, { isDrawn: true, at: now + ENTER_MS });
  }

  /** Call it only while the agent can take a prompt. Returns the prompt once all of it has been typed. */
  proceed(now: number): string | undefined {
    const job = this.#job;
    if (!job || now < job.at) return undefined;
    if (!job.isPasted && this.#keyboard.isBracketedPaste()) {
      this.#keyboard.write(asPaste(job.prompt, this.#keyboard));
      Object.assign(job, { isPasted: true, at: now + UNDRAWN_MS });
      return undefined;
    }
    this.#keyboard.write(job.isPasted ? '\r' : `${asText(job.prompt)}\r`);
    this.#job = undefined;
    return job.prompt;
  }
}

export const asPaste = (text: string, keyboard: Keyboard): string =>
  keyboard.isBracketedPaste() ? `\x1b[200~${asText(text)}\x1b[201~` : asText(text);

/** A control character would be a key, or would end the paste. */
const asText = (prompt: string) =>
  prompt
    .replace(/\r\n?/g, '\n')
    .replace(/(?![\n\t])\p{Cc}/gu, '')
    .trimEnd();
