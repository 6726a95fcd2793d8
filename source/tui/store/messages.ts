import { report } from '../dialogs/report/index.tsx';
import type { Dialogs } from './dialogs.ts';

export type Message = {
  text: string;
  kind: 'done' | 'note' | 'warning' | 'failure';
  /** The actions that it invites, by name. They work even if it is shown in a dialog. */
  offers: string[];
};

/** A longer message gets a dialog. */
export const MESSAGE_LENGTH = 200;
const MESSAGE_MS = 20_000;
const TITLES = { done: 'Done', note: 'Note', warning: 'Please note', failure: 'That did not work' };

/** The last thing that the UI has to tell the user. */
export class Messages {
  current: Message | undefined;
  readonly #dialogs: Dialogs;
  readonly #onChange: () => void;
  #timer: NodeJS.Timeout | undefined;

  constructor(dialogs: Dialogs, onChange: () => void) {
    this.#dialogs = dialogs;
    this.#onChange = onChange;
  }

  /** A warning or a failure waits for a key, since the user may be away or in a shell. */
  get isSticky(): boolean {
    return this.current?.kind === 'warning' || this.current?.kind === 'failure';
  }

  say(news: string, newsKind: Message['kind'] = 'note', newsOffers: string[] = []): void {
    const unread = this.isSticky && this.current?.text !== news ? this.current : undefined;
    const text = unread ? `${unread.text} ${news}` : news;
    const kind = unread && newsKind !== 'failure' ? unread.kind : newsKind;
    const offers = [...(unread?.offers ?? []), ...newsOffers];
    this.clear();
    if (text.length > MESSAGE_LENGTH || text.includes('\n'))
      this.#dialogs.queue({ ...report(TITLES[kind], text), passesOn: offers });
    else this.current = { text, kind, offers };
    const expire = () => {
      this.clear();
      this.#onChange();
    };
    if (!this.isSticky) this.#timer = setTimeout(expire, MESSAGE_MS).unref();
    this.#onChange();
  }

  clear(): void {
    clearTimeout(this.#timer);
    this.current = undefined;
  }
}
