import type { Invocation } from './invocation.js';

/** The small model's answer to the planner. */
export function answer(invocation: Invocation, question: string): string {
  invocation.record('question', question);
  return invocation.vendor.settings.answer ?? JSON.stringify({ parts: [] });
}
