import type { CallOptions } from '../../../api/client.ts';
import { hasCode } from '../../../model/errors.ts';
import { runJob } from '../../actions/run-job.ts';
import type { Choice, Dialog } from '../../store/dialogs.ts';
import type { Store } from '../../store/store.ts';
import type { Key } from '../../terminal/keys.ts';
import { explain } from '../../text/explain.ts';
import { type Field, TextField } from './fields.ts';
import { FormBox } from './form-box.tsx';

type Plan = {
  title: string;
  intro?: string;
  isDocked?: boolean;
  fields: Field[];
  focus?: Field;
  verb: string;
  /** Throws if the form cannot be sent as it is; else returns the label for its progress. */
  check(): string;
  send(options: CallOptions): Promise<string | undefined>;
};

/** A dialog of fields. If sending it fails, it comes back with the reason and all that was typed. */
export class Form implements Dialog {
  readonly isDocked: boolean | undefined;
  readonly #store: Store;
  readonly #plan: Plan;
  /** The prompt or message, which is worth keeping if the form is abandoned. */
  readonly #prose: TextField | undefined;
  readonly #earlierDraft: string;
  #focus: Field | undefined;
  #problem = '';

  constructor(store: Store, plan: Plan) {
    this.isDocked = plan.isDocked;
    this.#store = store;
    this.#plan = plan;
    this.#focus = plan.focus ?? plan.fields[0];
    this.#prose = plan.fields
      .filter((field) => field instanceof TextField)
      .find((field) => field.isMultiline);
    this.#earlierDraft = store.dialogs.drafts.get(this.#plan.title) ?? '';
    this.#prose?.offer(this.#earlierDraft);
  }

  get hasUnsentText(): boolean {
    return this.#plan.fields.some((field) => field instanceof TextField && field.isEdited);
  }

  render() {
    const { title, intro, fields } = this.#plan;
    return (
      <FormBox title={title} intro={intro} fields={fields} focus={this.#focus} problem={this.#problem} />
    );
  }

  choices(): Choice[] {
    const focus = this.#focus;
    const hasMany = this.#plan.fields.length > 1;
    return [
      focus?.isChoosing
        ? { keys: ['enter'], label: 'pick', run: () => focus.takeChoice() }
        : { keys: ['enter'], label: this.#plan.verb, run: () => this.#send() },
      ...(focus?.isChoosing ? [{ keys: ['esc'], label: 'back', run: () => focus.stopChoosing?.() }] : []),
      { keys: ['tab'], label: hasMany ? 'next field' : '', run: () => this.#step(1) },
      { keys: ['shift-tab'], label: hasMany ? 'previous' : '', run: () => this.#step(-1) },
    ];
  }

  type(key: Key): void {
    const wasUsed = this.#focus?.press(key);
    if (this.#prose)
      this.#store.dialogs.drafts.set(
        this.#plan.title,
        (this.#prose.isEdited && this.#prose.value) || this.#earlierDraft,
      );
    if (!wasUsed && (key.name === 'down' || key.name === 'up')) this.#step(key.name === 'down' ? 1 : -1);
  }

  #step(by: number): void {
    const { fields } = this.#plan;
    this.#focus?.takeChoice();
    this.#focus = fields.at(((this.#focus ? fields.indexOf(this.#focus) : 0) + by) % fields.length);
  }

  #send(): void {
    const { dialogs } = this.#store;
    const { drafts } = dialogs;
    const sent = (news: string | undefined) => {
      if (drafts.get(this.#plan.title) === this.#prose?.value) drafts.delete(this.#plan.title);
      return news;
    };
    const comeBack = (error: unknown) => {
      if (hasCode(error, 'interrupted')) throw error;
      this.#problem = explain(error);
      dialogs.queue(this);
      return undefined;
    };
    try {
      const label = this.#plan.check();
      dialogs.close();
      void runJob(this.#store, label, (options) => this.#plan.send(options).then(sent, comeBack));
    } catch (error) {
      this.#problem = explain(error);
    }
  }
}
