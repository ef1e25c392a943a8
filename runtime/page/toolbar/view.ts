// The toolbar's elements. They are made without markup or inline styles, which a strict CSP forbids.
import { TOOLBAR_TAG } from '../record/events.ts';
import { TOOLBAR_POINTING, TOOLBAR_SHORTCUT } from './keys.ts';
import type { Command, Phase, Place, ToolbarState } from './protocol.ts';
import { STYLE } from './style.ts';

const MARGIN = 4;

const STATUS: Record<Phase, string> = {
  ready: 'Ready',
  recording: 'Recording',
  stopping: 'Learning…',
  reviewing: 'Go on in the terminal',
  away: '',
};

function make(tag: string, className: string, ...children: Array<Node | string>): HTMLElement {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function hintOf({ phase, isPointing, stepCount, learned, problem }: ToolbarState): string {
  if (isPointing) return 'Click one or two of the results, or use the arrow keys and Enter. Esc ends pointing.';
  if (problem) return problem;
  if (phase === 'recording') return stepCount ? '' : 'Do the task once, then press Stop.';
  if (phase === 'stopping') return 'Waiting for the app to finish.';
  if (phase === 'reviewing') return 'The recording is saved. Name it and check it there.';
  if (learned.length) return 'Record another task, or press Finish to generate the server.';
  return `Sign in and go to where the task starts, then press Record. ${TOOLBAR_SHORTCUT} moves the keyboard here.`;
}

export class View {
  readonly host = document.createElement(TOOLBAR_TAG);
  readonly root = this.host.attachShadow({ mode: 'closed' });
  /** What each button does now. */
  readonly commands = new Map<Element, Command>();
  readonly grip = this.button('icon grip', 'Move the toolbar, with the arrow keys');
  readonly main = this.button('main');
  readonly outline = make('div', 'outline');
  private readonly point = this.button('', 'Point at results', 'Results');
  private readonly leave = this.button('');
  private readonly fold = this.button('icon fold', 'Show details');
  private readonly status = make('span', 'status');
  private readonly hint = make('p', 'hint');
  private readonly steps = make('ol', 'steps');
  private readonly chips = make('div', 'chips');
  private readonly panel = make('div', 'panel', this.steps, this.chips, this.hint);
  readonly bar = make('div', 'bar', this.grip, this.status, this.point, this.leave, this.main, this.fold);
  readonly card = make('div', 'card', this.panel, this.bar);
  readonly layer = make('div', 'layer', this.outline, this.card);

  constructor() {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    this.root.adoptedStyleSheets = [sheet];
    this.root.append(this.layer);
    this.layer.popover = 'manual';
    this.outline.hidden = true;
    Object.assign(this.card, { role: 'region', ariaLabel: 'webmcp learn' });
    this.status.role = 'status';
    this.steps.ariaLabel = 'Recorded steps';
    this.commands.set(this.point, 'point').set(this.fold, 'fold');
  }

  show(state: ToolbarState): void {
    const { app, phase, steps, stepCount, isPointing, isFolded } = state;
    const [isRecording, isReady] = [phase === 'recording', phase === 'ready'];
    this.host.toggleAttribute(TOOLBAR_POINTING, isPointing);
    this.layer.hidden = phase === 'away';
    this.layer.className = `layer ${phase} ${isPointing ? 'pointing' : ''}`;
    this.outline.hidden ||= !isPointing;
    this.status.textContent = isReady ? `Teach ${app}` : STATUS[phase];
    this.offer(this.main, isRecording ? 'stop' : isReady && 'record');
    this.offer(this.leave, isRecording ? 'cancel' : isReady && 'finish');
    this.point.hidden = !isRecording;
    this.point.ariaPressed = String(isPointing);
    this.fold.ariaExpanded = String(!isFolded);
    this.panel.hidden = isFolded && !isPointing && !state.problem;
    this.hint.textContent = hintOf(state);
    this.hint.classList.toggle('problem', state.problem !== undefined && !isPointing);
    const lines = steps.map(({ verb, rest }, index) => {
      const number = make('span', 'number', String(stepCount - steps.length + index + 1));
      return make('li', '', number, make('span', 'verb', verb), make('span', 'rest', rest));
    });
    this.steps.replaceChildren(...lines);
    this.chips.replaceChildren(...(isReady ? state.learned : state.results).map((text) => make('span', '', text)));
    this.chips.classList.toggle('learned', isReady);
    for (const part of [this.hint, this.steps, this.chips]) part.hidden = !part.hasChildNodes();
    this.moveTo(state.place);
  }

  /** Returns where it really is: always wholly inside the window. */
  moveTo({ right, bottom }: Place): Place {
    const within = (wanted: number, room: number): number => Math.max(MARGIN, Math.min(wanted, room - MARGIN));
    const { layer, card } = this;
    const place = {
      right: layer.clientWidth ? within(right, layer.clientWidth - card.offsetWidth) : right,
      bottom: layer.clientHeight ? within(bottom, layer.clientHeight - card.offsetHeight) : bottom,
    };
    Object.assign(card.style, { right: `${place.right}px`, bottom: `${place.bottom}px` });
    return place;
  }

  private offer(button: HTMLElement, command: Command | false): void {
    button.hidden = !command;
    if (!command) return;
    this.commands.set(button, command);
    button.textContent = command.replace(/^./, (first) => first.toUpperCase());
  }

  private button(className: string, label?: string, text = ''): HTMLElement {
    return Object.assign(make('button', className, text), label && { ariaLabel: label, title: label });
  }
}
