// Learned operations on a real TiddlyWiki. A task's time ends when the wiki's server has stored it.
import { setTimeout as pause } from 'node:timers/promises';
import { startWiki, wikiTasks } from '../../tests/support/wiki.ts';
import { commandLine, generatedServer, learn, overHttp, playwrightPage, throughRouter } from '../support/lessons.ts';
import { type Contender, measure } from '../support/measure.ts';
import {
  type Answer,
  type McpPeer,
  PLAYWRIGHT_FASTEST,
  startAgentBrowser,
  startPlaywrightMcp,
} from '../support/peers.ts';
import { RAW_CDP, type RawPage, startRawPage } from '../support/raw.ts';
import { printComparison, verdict } from '../support/report.ts';

const NOTES_IN_BATCH = 20;
/** Longer than we carry on in a page that we left, so that the wiki has to be loaded again. */
const IDLE_MS = 8500;
const TARGETS = { operation: 2, batch: 4, tokens: 20 };
const SELECTORS = {
  add: 'button[aria-label="new tiddler"]',
  title: 'input.tc-titlebar',
  tag: 'input[placeholder="tag name"]',
  addTag: '.tc-add-tag-button button',
  editor: 'iframe.tc-edit-texteditor-body',
  confirm: 'button[aria-label^="Confirm changes"]',
};

/** A closed editor stays on the page while it fades out, and a new one opens above it. */
const NEW_EDITOR =
  '.tc-story-river > .tc-tiddler-edit-frame[data-tiddler-title^="Draft of \'New"]:not([style*="opacity: 0"])';
const NEW_TITLE = `${NEW_EDITOR} ${SELECTORS.title}`;

type Note = { title: string; tag: string; text: string };

let serial = 0;
const newNote = (): Note => ({
  title: `Note ${++serial} of mine`,
  tag: `tag${serial % 5}`,
  text: `Text number ${serial}.`,
});

const playwrightLoop = (url: string, notes: Note[]): string => `async (page) => {
  const at = ${JSON.stringify(SELECTORS)};
  await page.goto('${url}');
  for (const { title, tag, text } of ${JSON.stringify(notes)}) {
    await page.click(at.add); await page.fill(${JSON.stringify(NEW_TITLE)}, title); await page.fill(at.tag, tag); await page.click(at.addTag);
    await page.locator(at.editor).first().contentFrame().locator('textarea').fill(text); await page.click(at.confirm);
  }
}`;

const agentBrowserSteps = ({ title, tag, text }: Note): string[][] => [
  ['click', SELECTORS.add],
  ['wait', NEW_EDITOR],
  ['fill', SELECTORS.title, title],
  ['fill', SELECTORS.tag, tag],
  // It does not wait for what it clicks to stop moving.
  ['wait', '--fn', '!document.getAnimations().length'],
  ['click', SELECTORS.addTag],
  ['click', SELECTORS.editor],
  ['keyboard', 'inserttext', text],
  ['click', SELECTORS.confirm],
];

async function rawNotes(page: RawPage, url: string, notes: Note[]): Promise<void> {
  await page.open(url);
  for (const { title, tag, text } of notes) {
    await page.click(SELECTORS.add);
    await page.fill({ [NEW_TITLE]: title, [SELECTORS.tag]: tag });
    await page.click(SELECTORS.addTag);
    await page.fill({ [`${SELECTORS.editor} >> textarea`]: text });
    await page.click(SELECTORS.confirm);
    await page.waitFor(`[data-tiddler-title="${title}"]`);
  }
}

/** As an agent works with the default tools: it looks at the page before it can name anything on it. */
async function noteByLooking(mcp: McpPeer, url: string, { title, tag, text }: Note): Promise<number> {
  const calls: Array<[string, object]> = [
    ['browser_navigate', { url }],
    ['browser_snapshot', {}],
    ['browser_click', { target: SELECTORS.add }],
    ['browser_snapshot', {}],
    ['browser_type', { target: SELECTORS.title, text: title }],
    ['browser_type', { target: SELECTORS.tag, text: tag, submit: true }],
    ['browser_type', { target: `${SELECTORS.editor} >> internal:control=enter-frame >> textarea`, text }],
    ['browser_click', { target: SELECTORS.confirm }],
  ];
  let tokens = 0;
  for (const [name, input] of calls) tokens += (await mcp.call(name, input)).tokens();
  return tokens;
}

export async function run(): Promise<void> {
  const wiki = await startWiki(['Apple Pie', 'Apple Cider', 'Tomato Soup', 'Lisbon Trip', 'Kyoto Trip']);
  const { url } = wiki;
  const shown = {
    create_note: newNote(),
    edit_note: { title: 'Tomato Soup', text: 'Add cream.' },
    search_notes: { query: 'Apple' },
  };
  const learned = await learn(
    'wiki',
    Object.entries(shown).map(([name, values]) => ({
      name,
      url,
      values,
      act: (page) => wikiTasks[name as 'create_note'](page, values as Note),
    })),
  );
  const server = await generatedServer(learned);
  const ways = [server, await throughRouter(learned), await overHttp(learned), await commandLine(learned)];
  const [script, fastest, byDefault, agent, raw] = [
    await playwrightPage(),
    await startPlaywrightMcp(PLAYWRIGHT_FASTEST),
    await startPlaywrightMcp(),
    await startAgentBrowser(),
    await startRawPage(),
  ];

  async function untilStored(notes: Array<Partial<Note>>): Promise<void> {
    for (const end = Date.now() + 60_000; Date.now() < end; await pause(20)) {
      const stored = await wiki.notes();
      if (
        notes.every(({ title, text, tag }) =>
          stored.some((note) => note.title === title && note.text === text && (!tag || note.tags === tag)),
        )
      )
        return;
    }
    throw new Error('The wiki did not store it.');
  }

  async function compare(
    task: string,
    name: keyof typeof shown,
    next: () => Partial<Note> & { query?: string },
    only = ways,
    prepare?: () => Promise<void>,
  ) {
    const ours = only.map(
      (way): Contender => ({
        name: way.name,
        part: 'ours',
        prepare,
        async run() {
          const values = next();
          const { text, tokens } = await way.call(name, values);
          if (values.query && !text.includes('Kyoto Trip')) throw new Error(`The rows are wrong: ${text}`);
          if (!values.query) await untilStored([values]);
          return tokens;
        },
      }),
    );
    const byHand = async (): Promise<void> => {
      const values = next();
      await script.page.goto(url);
      await wikiTasks[name](script.page, values as Note & { query: string });
      if (!values.query) await untilStored([values]);
    };
    const results = await measure([...ours, { name: 'Playwright steps', part: 'peer', run: byHand }], {
      repeats: prepare ? 1 : 3,
    });
    printComparison(task, results, TARGETS.operation);
    return results;
  }

  const batchOf = (name: string, part: Contender['part'], act: (notes: Note[]) => Promise<Answer>): Contender => ({
    name,
    part,
    async run() {
      const notes = Array.from({ length: NOTES_IN_BATCH }, newNote);
      const { tokens } = await act(notes);
      await untilStored(notes);
      return tokens;
    },
  });

  try {
    const lookingNote = newNote();
    const theirTokens = await noteByLooking(byDefault, url, lookingNote);
    await untilStored([lookingNote]);
    await byDefault.close();
    const [{ tokens = Number.NaN } = {}] = await compare(
      'Create a note, one call after another',
      'create_note',
      newNote,
    );
    console.log(
      `Tokens to create one note, ${tokens} against ${theirTokens} of Playwright MCP's default: ${verdict(theirTokens / tokens, TARGETS.tokens)}`,
    );
    await compare('Create a note, after a pause', 'create_note', newNote, [server], () => pause(IDLE_MS));
    await compare(
      'Edit a note',
      'edit_note',
      () => ({ title: serial++ % 2 ? 'Lisbon Trip' : 'Apple Pie', text: `Version ${serial}.` }),
      [server],
    );
    await compare('Search', 'search_notes', () => ({ query: serial++ % 2 ? 'Trip' : 'Kyoto' }), [server]);
    const batches = [
      {
        ...batchOf('run_script', 'ours', (notes) =>
          server.call('run_script', {
            script: `for (const note of ${JSON.stringify(notes)}) await create_note(note);`,
          }),
        ),
        prepare: () => server.call('run_script', { script: 'location.reload()' }),
      },
      batchOf('Playwright MCP, run-code', 'peer', (notes) =>
        fastest.call('browser_run_code_unsafe', { code: playwrightLoop(url, notes) }),
      ),
      batchOf('agent-browser, batch', 'peer', (notes) =>
        agent.batch([['open', url], ['wait', SELECTORS.add], ...notes.flatMap(agentBrowserSteps)]),
      ),
      batchOf(RAW_CDP, 'shown', (notes) => rawNotes(raw, url, notes).then(() => ({ text: '', tokens: () => 0 }))),
    ];
    printComparison(
      `${NOTES_IN_BATCH} notes, stored`,
      await measure(batches, { repeats: 1, warmUps: 0 }),
      TARGETS.batch,
    );
  } finally {
    await Promise.allSettled([...ways, script, fastest, byDefault, agent, raw, wiki].map((each) => each.close()));
  }
}
