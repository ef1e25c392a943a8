// The 32 tools, without their `geometra_` prefix.
import type { Schema } from '../../base/schema.ts';
import {
  all,
  COMMON_FILTER,
  CONTEXT,
  count,
  type Declaration,
  FILTER,
  flag,
  MODEL,
  noted,
  number,
  OPEN,
  oneOf,
  only,
  type Parameters,
  POINT,
  SCHEMA,
  TIMEOUT,
  text,
  texts,
  WAIT,
} from './parameters.ts';

const object = (description: string): Schema => ({ type: 'object', description });
const list = (items: Schema): Schema => ({ type: 'array', items, minItems: 1, maxItems: 200 });
const timeoutMs = number;
const waitFor = object('A filter that must come true afterwards, with timeoutMs');
const valuesByLabel = object('Label to text, option, boolean, array or file path');
const VALUES: Parameters = {
  ...all(
    {
      type: 'object',
      maxProperties: 500,
      additionalProperties: { type: ['string', 'number', 'boolean', 'array'], items: text },
    },
    'valuesByLabel valuesById',
  ),
  formId: text,
};
const BATCH: Parameters = {
  ...all(flag, 'stopOnError failOnInvalid includeSteps verifyFills skipPreFilled'),
  resumeFromIndex: count,
  ...TIMEOUT,
};
const FIELD: Parameters = { ...all(text, 'fieldLabel fieldId fieldKey'), exact: flag, ...CONTEXT, ...TIMEOUT };
const REVEAL = {
  shown: COMMON_FILTER,
  rare: { ...FILTER, ...TIMEOUT, ...all(count, 'index maxSteps'), fullyVisible: flag },
  readOnly: true,
};

export const DECLARATIONS = {
  connect: {
    description:
      'Open a web page (pageUrl) or a native GEOM app (url: ws://…), and list its forms. Every geometra tool takes sessionId, which is needed only when several sessions are open.',
    shown: {
      ...all(text, 'pageUrl url'),
      isolated: noted(flag, 'Fresh cookies, not the lasting profile'),
      ...all(flag, 'returnForms includeOptions returnPageModel'),
    },
    rare: { ...OPEN, ...SCHEMA, ...MODEL, pageModelMode: oneOf('inline', 'deferred') },
  },
  prepare_browser: {
    description: 'Start the browser ahead of geometra_connect.',
    shown: { pageUrl: text },
    rare: OPEN,
  },
  disconnect: { description: 'End a session.', shown: { closeBrowser: flag } },
  list_sessions: { description: 'List the open sessions.', readOnly: true },
  page_model: {
    description:
      'Summarise the page: headings, main actions, forms, dialogs, lists, and any CAPTCHA (hand that to the person).',
    shown: { includeScreenshot: flag },
    rare: MODEL,
    readOnly: true,
  },
  snapshot: {
    description: 'List what is on screen, or with view "full" the whole page. geometra_query is cheaper.',
    shown: {
      view: oneOf('compact', 'full', 'form-required'),
      id: noted(text, 'Only this part'),
      ...all(number, 'maxNodes offset'),
      includeScreenshot: flag,
    },
    rare: { ...SCHEMA, ...all(count, 'maxNodes offset') },
    readOnly: true,
  },
  layout: {
    description: 'Raw nested boxes: x, y, width, height.',
    rare: { id: text, ...all(count, 'maxNodes offset') },
    readOnly: true,
  },
  query: {
    description:
      'Find elements by a filter: id, role, and substrings name, text, value; the row or card (itemText), section or question they are in; and booleans checked, disabled, focused, selected, expanded, invalid, required, busy. Other tools take the same filter.',
    shown: { ...COMMON_FILTER, ...all(text, 'value sectionText promptText'), maxResults: number },
    rare: { ...FILTER, ...all(count, 'maxResults offset') },
    readOnly: true,
  },
  find_action: {
    description: 'Find a button or link, telling repeated ones apart by their context.',
    shown: all(text, 'name itemText sectionText'),
    rare: { ...CONTEXT, role: text, ...all(count, 'maxResults offset') },
    required: ['name'],
    readOnly: true,
  },
  expand_section: {
    description:
      'Details of one form, dialog, list or landmark. Page with fieldOffset, actionOffset, itemOffset, textOffset.',
    shown: { id: text },
    rare: {
      ...all(
        count,
        'maxHeadings maxFields maxActions maxLists maxItems maxTextPreview fieldOffset actionOffset listOffset itemOffset textOffset',
      ),
      ...all(flag, 'onlyRequiredFields onlyInvalidFields includeBounds'),
    },
    required: ['id'],
    readOnly: true,
  },
  form_schema: {
    description: 'List the forms, with the id, label, kind and value of each field.',
    shown: { formId: text, ...all(flag, 'includeOptions onlyRequiredFields onlyInvalidFields') },
    rare: { ...OPEN, ...SCHEMA },
  },
  list_items: {
    description: 'Collect the items of a list or table, scrolling through it if it loads as it goes.',
    shown: { ...all(text, 'listId role'), ...all(number, 'maxItems offset') },
    rare: { ...all(number, 'scrollX scrollY scrollDelta'), ...all(count, 'maxItems offset maxScrollSteps') },
    readOnly: true,
  },
  workflow_state: {
    description: 'The pages visited and fields filled in this session.',
    shown: { clear: flag },
    readOnly: true,
  },
  click: {
    description:
      'Click the one element that a filter means, or at x, y, and say what changed. Fails on a disabled, covered or ambiguous target. Also answers a JavaScript dialog: name "OK" or "Cancel".',
    shown: { ...COMMON_FILTER, sectionText: text, index: number, ...POINT, waitFor },
    rare: {
      ...FILTER,
      ...TIMEOUT,
      ...all(count, 'index maxRevealSteps revealTimeoutMs'),
      fullyVisible: flag,
      waitFor: only(WAIT),
      button: oneOf('left', 'right', 'middle'),
      clickCount: { enum: [1, 2, 3] },
    },
  },
  type: {
    description: 'Type into the focused element.',
    shown: { text },
    rare: { text: { type: 'string', maxLength: 65_536 }, ...TIMEOUT },
    required: ['text'],
  },
  key: {
    description: 'Press a key or combination, such as Enter or Control+a.',
    shown: { key: text },
    rare: { ...all(flag, 'shift ctrl meta alt'), ...TIMEOUT },
    required: ['key'],
  },
  scroll_to: { description: 'Scroll until an element is in view, even in a virtualised list.', ...REVEAL },
  reveal: { description: 'The same as geometra_scroll_to.', ...REVEAL },
  wait_for: {
    description: 'Wait until a filter matches or, with present false, until it does not.',
    shown: { ...all(text, 'role name text value'), present: flag, timeoutMs },
    rare: WAIT,
    readOnly: true,
  },
  wait_for_resume_parse: {
    description: 'Wait until a banner (text, default "Parsing") has gone.',
    shown: { text, timeoutMs },
    rare: TIMEOUT,
    readOnly: true,
  },
  wait_for_navigation: {
    description: 'Wait until another page or step is shown than before the last action.',
    shown: { expectedUrl: text, timeoutMs },
    rare: TIMEOUT,
    readOnly: true,
  },
  run_actions: {
    description:
      "Run steps in one call. Each is {type, …that tool's parameters}: click, type, key, wait_for, fill_form, fill_fields, upload_files, pick_listbox_option, select_option, set_checked, wheel, scroll_to, expand_section; or hover (a filter), drag ({from, to}: filters).",
    shown: {
      actions: { type: 'array', items: { type: 'object' } },
      ...all(flag, 'stopOnError includeSteps'),
      resumeFromIndex: number,
    },
    rare: {
      ...OPEN,
      actions: list({ type: 'object', properties: { type: text }, required: ['type'] }),
      ...all(count, 'resumeFromIndex softTimeoutMs'),
      output: oneOf('full', 'final'),
    },
    required: ['actions'],
  },
  fill_form: {
    description:
      'Set any fields by label or id: text, dropdowns of any kind, toggles, dates, editors, files. Each is read back; check completed.',
    shown: {
      valuesByLabel,
      valuesById: { type: 'object' },
      formId: text,
      ...all(flag, 'verifyFills skipPreFilled includeSteps failOnInvalid'),
      resumeFromIndex: number,
    },
    rare: { ...VALUES, ...OPEN, ...BATCH },
  },
  fill_fields: {
    description: 'Set fields, each with options of its own.',
    shown: {
      fields: {
        type: 'array',
        items: object(
          'kind (text, choice, toggle, file), fieldLabel or fieldId, then value, checked or paths; optionally query, sectionText, exact',
        ),
      },
    },
    rare: {
      ...BATCH,
      fields: list(
        only({
          ...FIELD,
          ...all(text, 'label query choiceType controlType'),
          ...all(flag, 'checked imeFriendly'),
          ...all(count, 'optionIndex typingDelayMs'),
          kind: oneOf('auto', 'text', 'choice', 'multi_choice', 'toggle', 'file'),
          value: { type: ['string', 'number', 'boolean', 'array'], items: text },
          paths: texts,
        }),
      ),
    },
    required: ['fields'],
  },
  submit_form: {
    description:
      'Open (with pageUrl), fill, submit and wait, in one call. Nothing is submitted unless every field took its value.',
    shown: {
      pageUrl: text,
      valuesByLabel,
      submit: object('A filter; default {role:"button",name:"Submit"}'),
      waitFor,
      ...all(flag, 'skipFill failOnInvalid'),
    },
    rare: {
      ...VALUES,
      ...OPEN,
      ...BATCH,
      submit: only(FILTER),
      waitFor: only(WAIT),
      ...all(count, 'submitIndex submitTimeoutMs softTimeoutMs'),
    },
  },
  fill_otp: {
    description: 'Enter a one-time code, in one box or several.',
    shown: all(text, 'value fieldLabel'),
    rare: { ...FIELD, value: { type: 'string', minLength: 1, maxLength: 32 }, perCharDelayMs: count },
    required: ['value'],
  },
  upload_files: {
    description: 'Give local files to a file field, upload button or drop zone.',
    shown: { paths: texts, fieldLabel: text, strategy: oneOf('auto', 'chooser', 'hidden', 'drop') },
    rare: { ...FIELD, ...POINT, ...all(number, 'dropX dropY') },
    required: ['paths'],
  },
  pick_listbox_option: {
    description: 'Choose the option (label) of a dropdown (fieldLabel). query is typed into its search box.',
    shown: { ...all(text, 'fieldLabel label query sectionText'), exact: flag },
    rare: { ...FIELD, optionIndex: count },
    required: ['label'],
  },
  select_option: {
    description: 'Choose by label, value or index in the <select> at x, y, or named by fieldLabel.',
    shown: { ...POINT, ...all(text, 'fieldLabel label value'), index: number },
    rare: { ...FIELD, index: count },
  },
  set_checked: {
    description: 'Check or uncheck a checkbox, switch or radio button.',
    shown: { ...all(text, 'label contextText'), checked: flag },
    rare: { ...FIELD, controlType: oneOf('checkbox', 'radio') },
  },
  wheel: {
    description: 'Turn the mouse wheel.',
    shown: { ...all(number, 'deltaY deltaX'), ...POINT },
    rare: TIMEOUT,
    required: ['deltaY'],
  },
  generate_pdf: {
    description: 'Print the page, or html, to a PDF file.',
    shown: { html: text, format: oneOf('A4', 'Letter'), landscape: flag },
    rare: { margin: text, printBackground: flag },
  },
} satisfies Record<string, Declaration>;

export type ToolName = keyof typeof DECLARATIONS;

const SPOT = only({ ...FILTER, index: count });

/** Steps of `run_actions` that are no tool. */
export const GESTURES = {
  hover: { description: 'Point at an element.', rare: { ...FILTER, ...POINT, ...TIMEOUT, index: count } },
  drag: {
    description: 'Drag one element onto another.',
    rare: { from: SPOT, to: SPOT, ...TIMEOUT },
    required: ['from', 'to'],
  },
} satisfies Record<string, Declaration>;
