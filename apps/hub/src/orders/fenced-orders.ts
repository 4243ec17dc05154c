import { fencesBearingOn } from '@leeway/allocation';
import { type Assignment, type Fence, hasFeature, type Offer } from '@leeway/protocol';

export function withFences(assignment: Assignment, fleetFences: readonly Fence[]): Assignment {
  const { work } = assignment;
  if (work.kind === 'command') return assignment;
  const fences = fencesBearingOn(fleetFences, work.kind === 'harness' ? work.accountId : null);
  return fences.length > 0 ? { ...assignment, fences } : assignment;
}

/** An older agent would show such work to a planner that must not see it. */
export function mayPlan(assignments: readonly Assignment[], offer: Offer | null | undefined): boolean {
  return hasFeature(offer, 'fences') || !assignments.some((each) => each.fences ?? (each.private && !each.lead));
}
