import { type Estimate, estimateSchema } from '@leeway/protocol';
import { z } from 'zod';
import { cost } from '../cost.js';
import { combined, type Demand } from '../estimate/demand.js';
import { allTouches } from '../estimate/rule-estimate.js';

const indexSchema = z.number().int().min(0);
const answerSchema = z.object({ parts: z.array(z.unknown()) });
const partSchema = z.strictObject({
  ...estimateSchema.pick({ weight: true, uses: true, minutes: true }).shape,
  index: indexSchema,
  touches: estimateSchema.shape.touches.default([]),
  after: z.array(indexSchema).default([]),
});

export interface PlannedPart {
  estimate: Estimate;
  /** Indexes of earlier parts, so there is never a loop. */
  after: number[];
}

/**
 * One entry for each estimate, or null if the answer says nothing usable. A part that the model got
 * wrong keeps its estimate, and a part it got right can only gain weight, files and backward order.
 */
export function readPlan(answer: string, estimates: readonly Estimate[]): PlannedPart[] | null {
  const parts = (answerSchema.safeParse(jsonIn(answer)).data?.parts ?? [])
    .flatMap((part) => partSchema.safeParse(part).data ?? [])
    .filter(({ index }) => index < estimates.length);
  if (parts.length === 0) return null;

  return estimates.map((estimate, index) => {
    const part = parts.find((contender) => contender.index === index);
    if (!part) return { estimate, after: [] };
    return {
      estimate: {
        ...noCheaper(estimate, part),
        minutes: Math.max(estimate.minutes, part.minutes),
        touches: allTouches(estimate.touches, part.touches),
        by: 'planner',
      },
      after: [...new Set(part.after)].filter((earlier) => earlier < index),
    };
  });
}

/** Adding `model` to work that names no resource would halve its cost, so the sum is checked too. */
function noCheaper(estimate: Estimate, planned: Demand): Pick<Estimate, 'weight' | 'uses'> {
  const both = combined([estimate, planned]);
  const [before, after] = [cost(estimate, null), cost(both, null)];
  const cheaper = after.processors < before.processors || after.memoryMiB < before.memoryMiB;
  return cheaper ? { weight: both.weight, uses: estimate.uses } : both;
}

/** Small models wrap their JSON in a fence or a sentence. */
function jsonIn(answer: string): unknown {
  try {
    return JSON.parse(answer.slice(answer.indexOf('{'), answer.lastIndexOf('}') + 1));
  } catch {
    return undefined;
  }
}
