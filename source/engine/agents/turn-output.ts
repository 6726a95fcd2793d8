import type { TranscriptItem } from '../../model/session.ts';

export type Say = (role: TranscriptItem['role'], text: string) => void;

/** Writes a turn's transcript, keeping whole lines apart from the agent's running text. */
export class TurnOutput {
  readonly #say: Say;
  #midLine = false;

  constructor(say: Say) {
    this.#say = say;
  }

  text(text: string): void {
    if (text === '') return;
    this.#say('agent', text);
    this.#midLine = !text.endsWith('\n');
  }

  line(role: TranscriptItem['role'], text: string): void {
    this.endLine();
    this.#say(role, `${text}\n`);
  }

  endLine(): void {
    if (this.#midLine) this.text('\n');
  }
}
