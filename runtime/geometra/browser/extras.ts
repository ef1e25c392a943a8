// The wheel and printing, which only a browser has.
import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Deadline } from '../../base/deadline.ts';
import { refusal } from '../../base/failure.ts';
import { homeFolder } from '../../base/settings.ts';
import { privateFolder } from '../../base/stored.ts';
import type { Browser } from '../../browser/browser.ts';
import { Driver } from '../../browser/driver.ts';
import type { Result } from '../../mcp/tool.ts';
import type { Point } from '../../page/pointer.ts';
import { act, pointIn } from '../acting.ts';
import type { Scene, Timed } from '../scene.ts';
import type { TabView } from './view.ts';

/** A larger PDF is only saved. */
const LONGEST_INLINE_PDF = 40_000;
const PAPER_INCHES = { A4: [8.27, 11.69], Letter: [8.5, 11] };
const PER_INCH: Record<string, number> = { in: 1, cm: 2.54, mm: 25.4, pt: 72, px: 96 };
const ASSETS_MS = 5000;

export interface PdfInput {
  html?: string;
  format?: keyof typeof PAPER_INCHES;
  landscape?: boolean;
  margin?: string;
  printBackground?: boolean;
}

export const wheel = (
  scene: Scene<TabView>,
  input: { deltaY: number; deltaX?: number } & Partial<Point> & Timed,
): Promise<Result> =>
  act(scene, input, async () => {
    const { driver } = scene.view;
    const { deltaY, deltaX } = input;
    const at = pointIn(input) ?? (await driver.ask('modelMiddle'));
    await driver.input.wheel(at, deltaX ?? 0, deltaY);
    return { deltaY, deltaX, scroll: await driver.ask('modelScrolledAt', at) };
  });

export async function printPage(driver: Driver, input: PdfInput): Promise<Result> {
  const { format = 'A4', landscape = false, margin = '1cm', printBackground = true } = input;
  const [, size, unit = 'px'] = /^(\d*\.?\d+)\s*(in|cm|mm|pt|px)?$/.exec(margin.trim()) ?? [];
  if (!size) throw refusal(`margin must be one length, such as "1cm", not ${JSON.stringify(margin)}.`);
  const inches = Number(size) / (PER_INCH[unit] as number);
  const [paperWidth, paperHeight] = PAPER_INCHES[format];
  const margins = { marginTop: inches, marginBottom: inches, marginLeft: inches, marginRight: inches };
  const { data } = await driver.send('Page.printToPDF', {
    paperWidth,
    paperHeight,
    landscape,
    printBackground,
    ...margins,
  });
  const bytes = Buffer.from(data, 'base64');
  const path = join(await privateFolder(join(homeFolder(), 'downloads')), `page-${randomUUID().slice(0, 8)}.pdf`);
  await writeFile(path, bytes);
  return {
    path,
    sizeKb: Math.ceil(bytes.length / 1024),
    source: input.html === undefined ? 'current-page' : 'html',
    pageUrl: input.html === undefined ? driver.tab.url : undefined,
    pdf: data.length <= LONGEST_INLINE_PDF ? data : undefined,
  };
}

/** In a context of its own, so that the markup sees no sign-in and no session loses its page. */
export async function printHtml(
  browser: Browser,
  input: PdfInput & { html: string },
  deadline: Deadline,
): Promise<Result> {
  const contextId = await browser.newContext();
  try {
    return await Driver.use(await browser.newTab(contextId), deadline, async (driver) => {
      await driver.tab.gate?.admitScript();
      await driver.send('Page.setDocumentContent', { frameId: driver.tab.targetId, html: input.html });
      await driver.ask('modelLoaded', ASSETS_MS);
      return printPage(driver, input);
    });
  } finally {
    await browser.closeContext(contextId);
  }
}
