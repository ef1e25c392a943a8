// The pages that a session has been to, and what it filled there. Labels only, never values.
import type { Result } from '../mcp/tool.ts';

const MOST_PAGES = 50;

interface Page {
  pageUrl: string;
  formId?: string;
  filled: Set<string>;
  invalidCount: number;
}

export class Workflow {
  private pages: Page[] = [];
  private visited: string[] = [];
  /** The step of a wizard is over, though its URL may stay. */
  private hasLeft = false;
  /** The first field of the last fill that stopped early. */
  stoppedFill?: string;

  visit(url: string): void {
    if (this.visited.at(-1) !== url) this.visited = [...this.visited.slice(1 - MOST_PAGES), url];
  }

  leavePage(): void {
    this.hasLeft = true;
  }

  noteFill(pageUrl: string, labels: string[], formId?: string, invalidCount?: number): void {
    let page = this.pages.at(-1);
    if (!page || page.pageUrl !== pageUrl || this.hasLeft) {
      page = { pageUrl, filled: new Set(), invalidCount: 0 };
      this.pages = [...this.pages.slice(1 - MOST_PAGES), page];
    }
    this.hasLeft = false;
    for (const label of labels) page.filled.add(label);
    page.formId = formId ?? page.formId;
    page.invalidCount = invalidCount ?? page.invalidCount;
  }

  clear(): void {
    [this.pages, this.visited] = [[], []];
  }

  report(clear: boolean): Result {
    if (clear) this.clear();
    const pages = this.pages.map(({ filled, ...page }) => ({
      ...page,
      fieldCount: filled.size,
      filledFields: [...filled],
    }));
    return {
      cleared: clear || undefined,
      pageCount: pages.length,
      totalFieldsFilled: pages.reduce((sum, page) => sum + page.fieldCount, 0),
      totalInvalidRemaining: pages.reduce((sum, page) => sum + page.invalidCount, 0),
      valuesRedacted: true,
      pages,
      visited: this.visited,
    };
  }
}
