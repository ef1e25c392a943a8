// What the page makes of a write: where it goes, and what it then says.
import { Failure } from '../base/failure.ts';
import { readsAsProblem } from '../base/problems.ts';
import { quoteAll, tidy } from '../base/text.ts';
import { type Driver, WAIT_SLICE_MS } from '../browser/driver.ts';
import type { Frame } from '../browser/frames.ts';
import type { Exchange } from '../browser/network.ts';
import type { Message } from '../page/dom/messages.ts';
import type { Glance } from '../page/glance.ts';
import { withoutNumbers } from '../page/targets/fingerprint.ts';
import type { Evidence } from './manifest.ts';
import { fitsPath, shortHash } from './requests.ts';
import { refuseSignInPage } from './sign-in.ts';

const NOTICE_PATIENCE_MS = 1500;
const LATE_NOTICE_MS = 4000;

/** Stands for a text of the app's, whatever numbers and values of the caller's it repeats. */
export const messageHash = (text: string, ownTexts: string[] = []): string =>
  shortHash(
    withoutNumbers(ownTexts.reduce((rest, own) => (own.length > 2 ? rest.replaceAll(tidy(own), '') : rest), text)),
  );

/** The page as it was just before the committing action. */
export interface Before {
  at: number;
  url: string;
  document: Frame;
  messages: Message[];
  /** The dialogs that nobody expected, kept up to date. */
  dialogs: string[];
}

const saying = (messages: Message[]): string =>
  messages.length ? ` It says: ${quoteAll(messages.map(({ text }) => text))}.` : '';
const isGood = ({ good }: Message): boolean => good;

/** The bad news that the page has now and did not have before. */
export const complaintsIn = ({ messages }: Glance): string[] => messages.flatMap(({ bad, text }) => (bad ? text : []));

/** Those, and the fields that are marked as wrong. */
export const objectionsIn = (news: Glance): string[] => [...complaintsIn(news), ...news.invalidFields];

export class Reaction {
  constructor(
    private readonly driver: Driver,
    private readonly before: Before,
    private readonly evidence: Evidence,
    /** The call's own texts, which are no complaint of the app's even if they read like one. */
    private readonly ownTexts: string[],
  ) {}

  /** What the tab shows once its document has been parsed, with only the messages that are new. */
  async news(): Promise<Glance> {
    const { driver, before, evidence, ownTexts } = this;
    for (;;) {
      const [main, ...inner] = await driver.askEveryFrame('glance', ownTexts, 'appears' in evidence, WAIT_SLICE_MS);
      driver.deadline.waitingFor = `${driver.tab.url} to load`;
      if (!main) continue;
      const all = [main, ...inner.filter((glance) => glance !== undefined)];
      const alerts = before.dialogs.map((text) => ({ text, bad: readsAsProblem(text, ownTexts), good: false }));
      const old = driver.tab.frames.main === before.document ? before.messages : [];
      const isNew = ({ text }: Message): boolean =>
        !old.some((message) => message.text === text) && !evidence.harmless?.includes(messageHash(text));
      return {
        messages: [...alerts, ...all.flatMap(({ messages }) => messages)].filter(isNew),
        invalidFields: all.flatMap(({ invalidFields }) => invalidFields),
        texts: all.flatMap(({ texts }) => texts),
        link: main.link,
      };
    }
  }

  /** `landing` is the last page that was loaded after the write. */
  async judgeLanding({ messages }: Glance, landing?: Exchange): Promise<void> {
    const { driver, evidence } = this;
    if ((landing?.status ?? 0) >= 400)
      throw new Failure('unknown', `After the change was sent, the app answered with status ${landing?.status}.`);
    if (!evidence.lands || fitsPath(evidence.lands, driver.tab.url)) return;
    await refuseSignInPage(driver);
    const isBackAtForm =
      landing !== undefined && new URL(driver.tab.url).pathname === new URL(this.before.url).pathname;
    if (isBackAtForm && !messages.some(isGood))
      throw new Failure('state_error', `The app came back to the form instead of going on.${saying(messages)}`);
  }

  async judgeMessages(news: Glance, write?: Exchange): Promise<void> {
    const { navigates = false, status, mimeType = '', redirectedTo } = write ?? {};
    const isPage = navigates || write?.type === 'Document' || mimeType === 'text/html';
    // An answer in JSON has been judged already. Any other is known only by what the page makes of it.
    const needsNotice =
      this.evidence.announces && (isPage || (status === 200 && /xml|plain|javascript/.test(mimeType)));
    const isTold = (): boolean => news.messages.some(({ good, bad }) => good || bad);
    if (needsNotice ? !news.messages.some(isGood) : isPage && !navigates) {
      const end = performance.now() + LATE_NOTICE_MS;
      await this.driver.settle({ withinMs: NOTICE_PATIENCE_MS, drawn: true });
      news = await this.news();
      // The script that shows the notice may be loaded only once the new page is idle.
      while (needsNotice && navigates && !isTold() && !news.invalidFields.length && performance.now() < end) {
        await this.driver.ask('nextChange');
        news = await this.news();
      }
    }
    if (news.messages.some(isGood)) return;
    const bad = isPage && !redirectedTo ? objectionsIn(news) : complaintsIn(news);
    if (bad.length) throw new Failure('state_error', `The app did not accept the change: ${quoteAll(bad)}.`);
    // The last call's notice may still be up, and be all that this one gets.
    if (needsNotice && (navigates || !this.before.messages.some(isGood)))
      throw new Failure('unknown', `The app did not confirm the change.${saying(news.messages)}`);
    await this.judgeTexts(news);
  }

  /** A page that comes back with status 200 and no notice is known by its words. */
  private async judgeTexts({ texts }: Glance): Promise<void> {
    const { appears } = this.evidence;
    if (!appears) return;
    const shown = new Set(texts.map((text) => messageHash(text, this.ownTexts)));
    if (appears.filter((hash) => shown.has(hash)).length * 2 > appears.length) return;
    const page = await this.driver.ask('pageText');
    throw new Failure(
      'state_error',
      `The page that came back is not the one that follows a stored change. It says: ${JSON.stringify(page)}.`,
    );
  }
}
