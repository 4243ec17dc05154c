import type { Page } from 'playwright-core';

/** The browser reports no event quicker than this. */
export const FLOOR_MS = 16;
/** Nor any frame shorter than this. */
const STALL_FLOOR_MS = 50;

/** Times each click or keystroke to the paint after it, by the browser's Event Timing API. */
export class PaintTimer {
  readonly durations = new Map<string, number[]>();

  constructor(private readonly page: Page) {}

  async start(): Promise<void> {
    await this.page.evaluate(`
      window.slowestMs = 0;
      new PerformanceObserver((list) => {
        for (const { interactionId, duration } of list.getEntries()) {
          if (interactionId) slowestMs = Math.max(slowestMs, duration);
        }
      }).observe({ type: 'event', durationThreshold: ${FLOOR_MS} });
      window.longestFrameMs = 0;
      new PerformanceObserver((list) => {
        for (const { duration } of list.getEntries()) longestFrameMs = Math.max(longestFrameMs, Math.round(duration));
      }).observe({ type: 'long-animation-frame' });`);
  }

  /** `interact` makes one click or one keystroke. */
  async time(name: string, interact: () => Promise<void>): Promise<void> {
    await this.takeSlowest();
    await interact();
    this.durations.set(name, [...(this.durations.get(name) ?? []), Math.max(await this.takeSlowest(), FLOOR_MS)]);
  }

  /** For work that goes on after the click: the longest that the page went without a frame, at any time during it. */
  async timeStall(name: string, work: () => Promise<void>): Promise<void> {
    await this.takeSlowest();
    await this.page.evaluate('longestFrameMs = 0');
    await work();
    await this.takeSlowest();
    const stallMs = Math.max(await this.page.evaluate<number>('longestFrameMs'), STALL_FLOOR_MS);
    this.durations.set(name, [...(this.durations.get(name) ?? []), stallMs]);
  }

  async timeTyping(name: string, text: string): Promise<void> {
    for (const key of text) await this.time(name, () => this.page.keyboard.press(key));
  }

  /** An entry arrives only once its frame has been shown. */
  private takeSlowest(): Promise<number> {
    return this.page.evaluate(`(async () => {
      for (let frames = 0; frames < 3; frames++) await new Promise(requestAnimationFrame);
      await new Promise((resolve) => setTimeout(resolve, 100));
      const slowest = slowestMs;
      slowestMs = 0;
      return slowest;
    })()`);
  }
}
