import type { HarnessName } from './harnesses.js';
import type { MachineView } from './machine-view.js';

/** How an agent stands with its hub. */
export interface LinkStatus {
  state: 'unlinked' | 'connecting' | 'connected' | 'unreachable' | 'revoked' | 'mismatched' | 'copied';
  /** The same for a person, with the fix where there is one. */
  words: string;
}

/** What `GET /status` and `POST /reload` answer on the agent's own socket. */
export interface AgentStatus {
  version: string;
  pid: number;
  link: LinkStatus;
  /** How far this machine's clock is ahead of the hub's. Null until the hub has answered. */
  clockSkewSeconds: number | null;
  problems: string[];
}

/** The agent's copy of the hub's view, in `view.json`. It is read by programs that must not wait for either. */
export interface KeptView extends MachineView {
  heardAtMs: number;
  profiles: { harness: HarnessName; label: string; folder: string }[];
}
