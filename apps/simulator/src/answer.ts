import { ruleEstimate } from '@leeway/scheduler/estimate/rule-estimate';
import type { Invocation } from './invocation.js';

interface Part {
  index: number;
  instructions: string;
}

/** The small model's answer to the planner. It knows no more than the rules do. */
export function answer(invocation: Invocation, question: string): string {
  invocation.record('question', question);
  const asked = JSON.parse(/<parts>(.*)<\/parts>/s.exec(question)?.[1] ?? '[]') as Part[];
  const parts = asked.map(({ index, instructions }) => {
    const { weight, uses, minutes, touches } = ruleEstimate({ prompt: instructions });
    return { index, weight, uses, minutes, touches, after: [] };
  });
  return invocation.vendor.settings.answer ?? JSON.stringify({ parts });
}
