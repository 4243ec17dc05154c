import type { Conversation, Harness, ConversationTurn } from '@leeway/harness';
import { MINUTE_MS, SECOND_MS } from '@leeway/protocol';
import type { LaunchedLead } from './lead.js';
import type { LimitTurn } from './offers.js';
import type { Seat, Seats } from './seats.js';
import type { Sighting } from './turns.js';

const LOOK_FOR_ROOM_EVERY_MS = 30 * SECOND_MS;
/** How long a limit is believed when it does not say when it lifts. */
const UNDATED_LIMIT_MS = 30 * MINUTE_MS;

export type Interruption = { conversation: Conversation } & (
  { cause: 'limit'; turn: LimitTurn; target: Seat } | { cause: 'refusal'; reason: string }
);

export function liftsAtMs({ limit: { resetsAt }, atMs }: LimitTurn): number {
  return resetsAt ? Date.parse(resetsAt) : atMs + UNDATED_LIMIT_MS;
}

export interface LookoutOptions {
  harness: Harness;
  lead: LaunchedLead;
  seats: Seats;
  seat: Seat;
  cwd: string;
  /** Until then a limit is reported, and nothing else is done about it. */
  quietUntilMs: number;
  /** The conversation came from another profile, and this account's vendor has yet to answer it. */
  isOnTrial: boolean;
  /** When each account that has stopped this session can work again. */
  spent: Map<string, number>;
}

/** Follows one run of a harness: tells the fleet of a limit, and says when there is something better to offer. */
export class Lookout {
  conversationId?: string;
  /** Set while the latest turn is one that a limit stopped. */
  limit?: LimitTurn;
  /** Why no other account could take over. */
  shortfall?: string;
  private isOnTrial: boolean;
  private lookedAtMs = 0;

  constructor(private readonly options: LookoutOptions) {
    this.isOnTrial = options.isOnTrial;
  }

  async see({ id, turn }: Sighting): Promise<void> {
    const { lead, seat, spent } = this.options;
    if (id !== this.conversationId) {
      this.conversationId = id;
      lead.claim(id);
      await lead.sitAt(seat.profile, id);
    }
    if (turn?.state === 'answered') this.isOnTrial = false;
    const earlier = this.limit;
    this.limit = turn?.state === 'limit' ? turn : undefined;
    if (!this.limit || this.limit.atMs === earlier?.atMs) return;
    this.lookedAtMs = 0;
    spent.set(seat.accountId, liftsAtMs(this.limit));
    const { limit, reading } = this.limit;
    await lead.reportLimit(seat.profile, { limit, reading, isDefaultModel: seat.model === null });
  }

  async interruptionAt(turn: ConversationTurn | null): Promise<Interruption | null> {
    const nowMs = Date.now();
    const isRefused = turn?.state === 'refused' && this.isOnTrial;
    const isStuck = turn?.state === 'limit' && nowMs >= this.options.quietUntilMs && nowMs < liftsAtMs(turn);
    if (!isRefused && !(isStuck && nowMs - this.lookedAtMs >= LOOK_FOR_ROOM_EVERY_MS)) return null;
    const conversation = await this.conversation();
    if (!conversation) return null;
    if (turn.state === 'refused') return { cause: 'refusal', conversation, reason: turn.reason };

    this.lookedAtMs = nowMs;
    const target = await this.otherSeat(turn, conversation);
    // The person may have gone on meanwhile, with another model.
    const latest = await this.options.harness.conversations.lastTurn(conversation.file);
    if (target && latest?.state === 'limit') return { cause: 'limit', conversation, turn, target };
    await target?.release();
    return null;
  }

  async conversation(): Promise<Conversation | undefined> {
    const { harness, seat } = this.options;
    const id = this.conversationId;
    for await (const found of id ? harness.conversations.list([seat.profile], { id }) : []) return found;
    return undefined;
  }

  /** On the best other account, or on the one given. */
  async otherSeat({ limit }: LimitTurn, conversation: Conversation, account?: string): Promise<Seat | null> {
    const { seats, seat, cwd, spent } = this.options;
    try {
      const want = { account, model: seat.model ?? limit.model, insteadOf: seat.accountId };
      const other = await seats.take(want, [...new Set([conversation.cwd, cwd])]);
      // A hub that is old, or not there, may not know what this session has found out.
      if (other.accountId !== seat.accountId && (spent.get(other.accountId) ?? 0) <= Date.now()) {
        return { ...other, model: seat.model };
      }
      await other.release();
    } catch (error) {
      this.shortfall = (error as Error).message;
    }
    return null;
  }
}
