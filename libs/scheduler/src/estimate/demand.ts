import type { Resource, Weight } from '@leeway/protocol';

/** What one step of a task asks of the machine. */
export interface Demand {
  weight: Weight;
  uses: readonly Resource[];
}

const HEFT: Record<Weight, number> = { light: 0, medium: 1, heavy: 2 };
const RESOURCES: readonly Resource[] = ['cpu', 'network', 'disk', 'memory', 'model'];

export function demand(weight: Weight, ...uses: Resource[]): Demand {
  return { weight, uses };
}

/** As heavy as the heaviest, and using whatever any of them uses. */
export function combined(demands: readonly Demand[]): { weight: Weight; uses: Resource[] } {
  return {
    weight: demands.reduce<Weight>((most, { weight }) => (HEFT[weight] > HEFT[most] ? weight : most), 'light'),
    uses: RESOURCES.filter((resource) => demands.some(({ uses }) => uses.includes(resource))),
  };
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}
