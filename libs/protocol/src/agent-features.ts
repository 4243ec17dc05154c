/**
 * What this version's agent can do that the first release's could not. An agent lists its own in its offer, and
 * the hub asks nothing of it that is not on that list. A name is never removed or reused.
 */
export const AGENT_FEATURES = [
  /** Words a reply as one, and not as a hand-on. */
  'reply',
  /** Makes a worktree from a `WorktreeOrder`, sends its changes back, and cleans. */
  'worktree-changes',
  /** Heeds an assignment's `private` and `fences`. */
  'fences',
  /** Reads an account when the hub asks. */
  'account-read',
] as const;
export type AgentFeature = (typeof AGENT_FEATURES)[number];

export function hasFeature(offer: { features?: string[] } | null | undefined, feature: AgentFeature): boolean {
  return offer?.features?.includes(feature) ?? false;
}
