import type { IssuedLead, Wake } from './leads.js';
import type { MachineView, ProfileName, SessionLimit } from './machine-view.js';
import type { Machine, Report, ReportReceipt } from './machines.js';
import type { AttemptUpdates, LogAppend, Orders, OrdersRequest } from './orders.js';
import type { PollClaim, PollTurn } from './polling.js';
import type { Problem } from './problems.js';
import type { Recount } from './recount.js';
import type { Capacity, MachineCapacity } from './scheduling.js';
import type { SessionEnd, SessionLeadRequest, WakePush } from './sessions.js';
import type { Task } from './tasks.js';
import type { CleanedWorktree, WorktreeRemoval } from './workspaces.js';

/** What the `/events` namespace sends. Each fires on change only. */
export interface FleetEvents {
  'accounts.updated': { accountIds: string[] };
  'machine.updated': Machine;
  'task.updated': Task;
  'task.capacity': MachineCapacity;
  'lead.wake': Wake;
  'round.finished': { id: string };
  'settings.updated': { revision: number };
}

/** Every request on the `/agents` namespace is acknowledged with one of these, after any commit. */
export type Acknowledgement<Answer> = { ok: true; answer: Answer } | { ok: false; problem: Problem };

/** What an agent asks of the hub. */
export interface AgentRequests {
  report: { body: Report; answer: ReportReceipt };
  'task.capacity': { body: Capacity; answer: null };
  'poll.claim': { body: PollClaim; answer: PollTurn };
  /** Asked on every connect and after every `orders.changed`, one at a time. */
  orders: { body: OrdersRequest; answer: Orders };
  /** An attempt's whole log is sent before its end. */
  'attempts.update': { body: AttemptUpdates; answer: null };
  /** The answer is those of them that the hub can no longer use. */
  'attempts.recount': { body: Recount; answer: { stop: string[] } };
  /** The answer is how much the hub holds, which is where to go on from. */
  'attempt.log': { body: LogAppend; answer: { nextOffset: number } };
  'session.open': { body: SessionLeadRequest; answer: IssuedLead };
  'session.end': { body: SessionEnd; answer: null };
  'session.limit': { body: SessionLimit; answer: null };
  'machine.view': { body: null; answer: MachineView };
}

/** What the hub asks of an agent. */
export interface HubRequests {
  'worktrees.list': { body: Record<string, never>; answer: { ids: string[] } };
  'worktree.remove': { body: WorktreeRemoval; answer: CleanedWorktree };
  /** Shows that the agent is still there, when another comes with its token. */
  ping: { body: null; answer: null };
  /** Answered once the new reading has been reported, or there is to be none. */
  'account.read': { body: ProfileName; answer: null };
  'task.start-now': { body: { attemptId: string }; answer: { refusal: string | null } };
  /** `inCall`: not pushed, because the thread is in a Leeway tool call whose answer may carry the wake. */
  'wake.deliver': { body: WakePush; answer: { failure: string | null; inCall?: true } };
}

/** What the hub tells an agent without waiting. Losing one costs only time. */
export type HubHint = 'orders.changed' | 'view.changed';
