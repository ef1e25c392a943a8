// Collects what pages report into the steps of a trace.
import { cardNumbersIn } from '../../runtime/base/cards.ts';
import { rememberSecret } from '../../runtime/base/secrets.ts';
import type { Heard } from '../../runtime/page/record/events.ts';
import { MOST_STEPS, type Trace, type TraceStep } from './trace.ts';

export type Place = Pick<TraceStep, 'at' | 'url' | 'tab' | 'document'>;

export class StepLog {
  readonly steps: TraceStep[] = [];
  readonly messages: Trace['messages'] = [];
  isOverfull = false;
  /** Kept in memory only, to strike them from everything else that is stored. */
  private readonly typedSecrets = new Map<TraceStep, string>();
  /** Element ids are numbers within one frame. */
  private readonly frames = new WeakMap<TraceStep, number>();

  get last(): TraceStep | undefined {
    return this.steps.findLast((step) => !step.unconfirmed);
  }

  add(step: TraceStep): void {
    if (this.steps.length < MOST_STEPS) this.steps.push(step);
    else this.isOverfull = true;
  }

  /** `frame` tells the documents of one tab apart. */
  hear(heard: Heard, place: Place, frame: number): void {
    const { last } = this;
    switch (heard.event) {
      case 'action': {
        const { event: _, isSecret, ...acted } = heard;
        const step: TraceStep = { ...acted, ...place };
        this.frames.set(step, frame);
        if (isSecret) this.typedSecrets.set(step, '');
        if (step.action === 'fill') this.setValue(step, String(acted.value));
        // The button that opened the file chooser stands for the upload.
        if (step.action === 'upload' && last?.action === 'upload' && last.value === undefined) last.value = step.value;
        else this.add(step);
        return;
      }
      case 'derived':
        Object.assign(this.steps.findLast(({ action }) => /^(fill|select|check)$/.test(action)) ?? {}, {
          derives: true,
        });
        return;
      case 'value':
      case 'consumed': {
        const step = this.steps.findLast(
          (each) =>
            /^(fill|select)$/.test(each.action) && each.target?.id === heard.id && this.frames.get(each) === frame,
        );
        // A form that is emptied after it was sent has consumed nothing.
        const isLastEdit = step === this.steps.findLast(({ action }) => /^(fill|select|check)$/.test(action));
        if (step && heard.event === 'consumed') step[isLastEdit ? 'consumed' : 'emptied'] = true;
        if (step && heard.event === 'value')
          this.setValue(Object.assign(step, { endAt: place.at, typed: heard.typed }), heard.value);
        return;
      }
      case 'date':
        return this.joinCalendarClicks(heard);
      case 'submit':
        if (last) last.formPage = heard.texts;
        return;
      case 'second':
        return this.joinClicks();
      case 'dragged':
        if (last?.action === 'click' && heard.to) Object.assign(last, { action: 'drag', to: heard.to });
        else if (last?.action === 'click') this.steps.pop();
        return;
      case 'echo':
        if (last) last.echo = { text: heard.text, target: heard.target };
        return;
      case 'messages':
        if (this.messages.length < MOST_STEPS)
          this.messages.push(...heard.messages.map((message) => ({ ...message, at: place.at })));
    }
  }

  /** Numbers the secrets in the steps, and returns them in that order. */
  sealSecrets(): string[] {
    this.sealCardParts();
    const secrets = [...new Set(this.typedSecrets.values())];
    for (const [step, value] of this.typedSecrets) step.secret = secrets.indexOf(value);
    secrets.forEach(rememberSecret);
    return secrets;
  }

  /** Four boxes in a row that together hold a card number. */
  private sealCardParts(): void {
    const fills = this.steps.filter(({ action }) => action === 'fill');
    const values = fills.map((step) => this.typedSecrets.get(step) ?? String(step.value));
    for (const start of fills.keys()) {
      const parts = values.slice(start, start + 4);
      if (!parts.every((part) => /^\d{4}$/.test(part)) || !cardNumbersIn(parts.join('')).length) continue;
      rememberSecret(parts.join(''));
      for (const [index, step] of fills.slice(start, start + 4).entries()) {
        this.typedSecrets.set(step, parts[index] as string);
        step.value = undefined;
      }
    }
  }

  private setValue(step: TraceStep, value: string): void {
    if (this.typedSecrets.has(step) || cardNumbersIn(value).length) this.typedSecrets.set(step, value);
    step.value = this.typedSecrets.has(step) ? undefined : value;
  }

  private joinCalendarClicks({ clicks, target, value }: Extract<Heard, { event: 'date' }>): void {
    let start = this.steps.length;
    for (let left = clicks; start > 0 && left > 0; start--)
      if (/click/i.test(this.steps[start - 1]?.action ?? '')) left--;
    const opener = this.steps[start - 1];
    const isOpener =
      opener?.action === 'click' &&
      (opener.target?.id === target.id || /date|calendar/i.test(opener.target?.name ?? ''));
    const last = this.steps.splice(start - Number(isOpener)).at(-1);
    if (last)
      this.steps.push({
        at: last.at,
        url: last.url,
        tab: last.tab,
        document: last.document,
        action: 'select',
        target,
        value,
      });
  }

  private joinClicks(): void {
    const [first, second] = this.steps.slice(-2);
    if (first?.action !== 'click' || second?.action !== 'click') return;
    this.steps.pop();
    first.action = 'doubleClick';
    first.echo = undefined;
  }
}
