import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** A browser profile of its own, which notes whatever a page must never do. */
export class Tab {
  readonly faults: string[] = [];

  private constructor(readonly page: Page) {}

  static async open(browser: Browser, link: string, options: BrowserContextOptions = {}): Promise<Tab> {
    const page = await browser.newPage({
      viewport: { width: 1280, height: 1400 },
      timezoneId: 'UTC',
      locale: 'en-US',
      reducedMotion: 'reduce',
      ...options,
    });
    page.setDefaultTimeout(90_000);
    const tab = new Tab(page);
    const { host } = new URL(link);
    const noteIfElsewhere = (url: string) => new URL(url).host !== host && tab.faults.push(`Asked for ${url}`);
    page.on('request', (request) => noteIfElsewhere(request.url()));
    page.on('websocket', (socket) => noteIfElsewhere(socket.url()));
    page.on('pageerror', (error) => tab.faults.push(`Threw ${error.message}`));
    page.on('console', (message) => /Content Security Policy/i.test(message.text()) && tab.faults.push(message.text()));
    page.on('dialog', (dialog) => {
      tab.faults.push(`Opened an alert: ${dialog.message()}`);
      void dialog.dismiss();
    });
    await page.goto(link);
    return tab;
  }

  async goTo(title: string): Promise<void> {
    await this.page.getByRole('navigation').getByRole('link', { name: title }).click();
    await this.page.getByRole('heading', { level: 1, name: title }).waitFor();
    await this.loaded();
  }

  async loaded(): Promise<void> {
    await this.page.locator('h1').waitFor();
    await this.page.waitForFunction(() => !document.querySelector('[aria-label=Loading]'));
  }

  button(name: string | RegExp) {
    return this.page.getByRole('button', { name, exact: true });
  }

  article(name: string) {
    return this.page.getByRole('article', { name, exact: true });
  }

  notice(text: string) {
    return this.page.getByRole('log', { name: 'Notices' }).getByText(text);
  }

  async closeDialogs(): Promise<void> {
    while ((await this.page.getByRole('dialog').count()) > 0) await this.page.keyboard.press('Escape');
  }

  /** Runs a palette command by keyboard alone. */
  async command(words: string): Promise<void> {
    await this.page.keyboard.press('Control+k');
    await this.page.keyboard.type(words);
    await this.page.getByRole('option', { name: words, selected: true }).waitFor();
    await this.page.keyboard.press('Enter');
  }

  /** What axe finds serious or critical. */
  async accessibilityFaults(): Promise<string[]> {
    await this.page.evaluate(AXE);
    const { violations } = await this.page.evaluate('axe.run({ resultTypes: ["violations"] })');
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
  }

  scrollsSideways(): Promise<boolean> {
    return this.page.evaluate(() => document.documentElement.scrollWidth > document.documentElement.clientWidth);
  }
}
