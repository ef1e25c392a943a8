// Every tool that works on an open session, by name.
import { refusal } from '../base/failure.ts';
import type { Result } from '../mcp/tool.ts';
import { click, drag, hover, key, scrollTo, type } from './acting.ts';
import { type PdfInput, printPage, wheel } from './browser/extras.ts';
import { TabView } from './browser/view.ts';
import { fillFields, fillForm, submitForm } from './forms/batches.ts';
import { formSchema, type SchemaInput } from './forms/schema.ts';
import { fillOtp, pickListboxOption, selectOption, setChecked, upload } from './forms/single.ts';
import type { TabScene } from './forms/survey.ts';
import { expandSection, findAction, layout, listItems, pageModel, query, snapshot } from './reading.ts';
import type { Scene } from './scene.ts';
import { waitFor, waitForNavigation, waitForResumeParse } from './waiting.ts';

export type Step = (scene: Scene, input: never) => Promise<Result>;

const BY_HAND = 'geometra_click, geometra_type and geometra_key';

export const isInTab = (scene: Scene): scene is TabScene => scene.view instanceof TabView;

export const notNative = (name: string, instead: string): Error =>
  refusal(
    `geometra_${name} needs a browser, and is not supported on the native Textura server of this session. Use ${instead} instead.`,
  );

const inTab =
  <Input>(name: string, run: (scene: TabScene, input: Input) => Promise<Result>, instead = BY_HAND) =>
  async (scene: Scene, input: Input): Promise<Result> => {
    if (!isInTab(scene)) throw notNative(name, instead);
    return run(scene, input);
  };

const schema = inTab('form_schema', formSchema, 'geometra_query with role "textbox"');

export const STEPS = {
  page_model: pageModel,
  snapshot: (scene, input: Parameters<typeof snapshot>[1] & SchemaInput) =>
    input.view === 'form-required' ? schema(scene, { ...input, onlyRequiredFields: true }) : snapshot(scene, input),
  layout,
  query: (scene, input: Parameters<typeof query>[1]) => query(scene, input),
  find_action: findAction,
  expand_section: expandSection,
  form_schema: schema,
  list_items: listItems,
  workflow_state: async ({ session }, { clear = false }: { clear?: boolean }) => session.workflow.report(clear),
  click: (scene, input: Parameters<typeof click>[1]) => click(scene, input),
  hover,
  drag,
  type,
  key,
  scroll_to: scrollTo,
  reveal: scrollTo,
  wait_for: waitFor,
  wait_for_resume_parse: waitForResumeParse,
  wait_for_navigation: waitForNavigation,
  fill_form: inTab('fill_form', fillForm),
  fill_fields: inTab('fill_fields', fillFields),
  submit_form: inTab('submit_form', submitForm),
  fill_otp: inTab('fill_otp', fillOtp),
  upload_files: inTab('upload_files', upload, `the app's own controls, through ${BY_HAND},`),
  pick_listbox_option: inTab('pick_listbox_option', pickListboxOption),
  select_option: inTab('select_option', selectOption),
  set_checked: inTab('set_checked', setChecked),
  wheel: inTab('wheel', wheel, 'geometra_scroll_to'),
  generate_pdf: inTab(
    'generate_pdf',
    ({ view }, input: PdfInput) => printPage(view.driver, input),
    'geometra_snapshot',
  ),
} satisfies Record<string, Step>;
