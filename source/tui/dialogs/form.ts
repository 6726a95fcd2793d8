import type { CallOptions } from '../../api/client.ts';
import { hasCode } from '../../model/errors.ts';
import type { Choice, Dialog } from '../state/dialogs.ts';
import type { Key } from '../terminal/keys.ts';
import { accent, faint, type Line, pad, spansOf } from '../text/line.ts';
import { paragraph } from '../text/wrap.ts';
import { explain, type Ui } from '../ui.ts';
import { type Field, TextField } from './fields.ts';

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

const TALLEST_FIELD = 8;

/** A dialog of fields. If sending it fails, it comes back with the reason and all that was typed. */
export class Form implements Dialog {
  readonly title: string;
  readonly isDocked: boolean | undefined;
  readonly #ui: Ui;
  readonly #plan: Plan;
  /** The prompt or message, which is worth keeping if the form is abandoned. */
  readonly #prose: TextField | undefined;
  readonly #earlierDraft: string;
  #focus: Field | undefined;
  #problem = '';

  constructor(ui: Ui, plan: Plan) {
    this.title = plan.title;
    this.isDocked = plan.isDocked;
    this.#ui = ui;
    this.#plan = plan;
    this.#focus = plan.focus ?? plan.fields[0];
    this.#prose = plan.fields
      .filter((field) => field instanceof TextField)
      .find((field) => field.isMultiline);
    this.#earlierDraft = ui.drafts.get(this.title) ?? '';
    this.#prose?.offer(this.#earlierDraft);
  }

  get hasUnsentText(): boolean {
    return this.#plan.fields.some((field) => field instanceof TextField && field.isEdited);
  }

  body(width: number, height: number): Line[] {
    const { fields, intro } = this.#plan;
    const top = intro ? [...paragraph(intro, width), ''] : [];
    const indent = Math.max(...fields.map(({ label }) => label.length)) + 4;
    const room = Math.max(1, Math.min(TALLEST_FIELD, height - top.length - fields.length + 1));
    const rows = fields.flatMap((field) => {
      const isFocused = field === this.#focus;
      const label = isFocused
        ? accent(pad(`❯ ${field.label}`, indent))
        : faint(pad(`  ${field.label}`, indent));
      return field
        .lines(width - indent, room, isFocused)
        .map((line, row) => [row === 0 ? label : pad('', indent), ...spansOf(line)]);
    });
    // The box keeps its size as lists open and close.
    const spare = fields.length > 1 ? Math.max(0, fields.length - 1 + room - rows.length) : 0;
    return [...top, ...rows, ...Array<Line>(spare).fill('')];
  }

  foot(width: number): Line[] {
    if (!this.#problem) return [];
    const rows = paragraph(`✗ ${this.#problem}`, width, 'bad');
    // A failed script's cause is in its last lines.
    return rows.length > 7 ? [...rows.slice(0, 2), faint('…'), ...rows.slice(-4)] : rows;
  }

  choices(): Choice[] {
    const focus = this.#focus;
    const hasMany = this.#plan.fields.length > 1;
    return [
      focus?.isChoosing
        ? { keys: ['enter'], label: 'pick', run: () => focus.settle() }
        : { keys: ['enter'], label: this.#plan.verb, run: () => this.#send() },
      ...(focus?.isChoosing ? [{ keys: ['esc'], label: 'back', run: () => focus.stopChoosing?.() }] : []),
      { keys: ['tab'], label: hasMany ? 'next field' : '', run: () => this.#step(1) },
      { keys: ['shift-tab'], label: hasMany ? 'previous' : '', run: () => this.#step(-1) },
    ];
  }

  type(key: Key): void {
    const wasUsed = this.#focus?.press(key);
    if (this.#prose)
      this.#ui.drafts.set(this.title, (this.#prose.isEdited && this.#prose.value) || this.#earlierDraft);
    if (!wasUsed && (key.name === 'down' || key.name === 'up')) this.#step(key.name === 'down' ? 1 : -1);
  }

  #step(by: number): void {
    const { fields } = this.#plan;
    this.#focus?.settle();
    this.#focus = fields.at(((this.#focus ? fields.indexOf(this.#focus) : 0) + by) % fields.length);
  }

  #send(): void {
    const { dialogs, drafts } = this.#ui;
    const sent = (news: string | undefined) => {
      if (drafts.get(this.title) === this.#prose?.value) drafts.delete(this.title);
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
      void this.#ui.work(label, (options) => this.#plan.send(options).then(sent, comeBack));
    } catch (error) {
      this.#problem = explain(error);
    }
  }
}
