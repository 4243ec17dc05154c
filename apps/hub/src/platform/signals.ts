import { Injectable, Logger, type OnModuleDestroy } from '@nestjs/common';
import { EventEmitter } from 'node:events';
import { Peers } from './peers.js';

/** News that one module gives and any other may hear. Its payload must survive JSON. */
export class Signal<Payload> {
  declare readonly payload: Payload;

  constructor(readonly name: string) {}
}

/** News from another hub may have been lost: drop or reload whatever is cached. Hear it with `on`. */
export const SIGNALS_MISSED = new Signal<null>('signals.missed');

type Listener<Payload> = (payload: Payload) => unknown;

export interface SignalWait<Payload, Answer> {
  /** News that may have changed the answer. */
  signal: Signal<Payload>;
  concerns: (payload: Payload) => boolean;
  look: () => Promise<Answer>;
  isReady: (answer: Answer) => boolean;
  waitMs: number;
}

/** The hub's internal bus. Signals are hints, sent after a commit: truth stays in the database. */
@Injectable()
export class Signals implements OnModuleDestroy {
  private readonly logger = new Logger('Signals');
  private readonly fromHere = new EventEmitter().setMaxListeners(0);
  private readonly fromOthers = new EventEmitter().setMaxListeners(0);
  private readonly waiters = new Set<() => void>();
  private isStopping = false;

  constructor(private readonly peers: Peers) {
    peers.events.on('message', (name, payload) => this.fromOthers.emit(name, payload));
    peers.events.on('missed', () => this.fromHere.emit(SIGNALS_MISSED.name, null));
  }

  emit<Payload>(signal: Signal<Payload>, payload: Payload): void {
    this.peers.send(signal.name, payload);
    this.fromHere.emit(signal.name, payload);
  }

  /** Hears what this hub emits: for work that one hub should do. */
  on<Payload>(signal: Signal<Payload>, listener: Listener<Payload>): () => void {
    return this.listen([this.fromHere], signal, listener);
  }

  /** Hears what any hub emits: for caches and waiters. */
  onAnyHub<Payload>(signal: Signal<Payload>, listener: Listener<Payload>): () => void {
    return this.listen([this.fromHere, this.fromOthers], signal, listener);
  }

  /** Hears only the other hubs: for a cache that this hub's own writes already keep fresh. */
  onOtherHubs<Payload>(signal: Signal<Payload>, listener: Listener<Payload>): () => void {
    return this.listen([this.fromOthers], signal, listener);
  }

  /** A long poll: looks again on each piece of news, and gives the latest answer when ready or out of time. */
  async wait<Payload, Answer>({
    signal,
    concerns,
    look,
    isReady,
    waitMs,
  }: SignalWait<Payload, Answer>): Promise<Answer> {
    let isOver = waitMs === 0 || this.isStopping;
    let wake = (): void => undefined;
    const giveUp = (): void => {
      isOver = true;
      wake();
    };
    const timer = setTimeout(giveUp, waitMs);
    const stopListening = this.onAnyHub(signal, (payload) => {
      if (concerns(payload)) wake();
    });
    this.waiters.add(giveUp);
    try {
      for (;;) {
        // Armed before looking, so that news during the look is not lost.
        const news = new Promise<void>((resolve) => (wake = resolve));
        const answer = await look();
        if (isOver || isReady(answer)) return answer;
        await news;
      }
    } finally {
      clearTimeout(timer);
      stopListening();
      this.waiters.delete(giveUp);
    }
  }

  onModuleDestroy(): void {
    this.isStopping = true;
    for (const giveUp of this.waiters) giveUp();
  }

  private listen<Payload>(sources: EventEmitter[], { name }: Signal<Payload>, listener: Listener<Payload>): () => void {
    // One listener's failure is its own: the emitter has already committed.
    const hear = async (payload: Payload): Promise<unknown> => await listener(payload);
    const guarded = (payload: Payload): void => void hear(payload).catch((error: unknown) => this.logger.error(error));
    for (const source of sources) source.on(name, guarded);
    return () => {
      for (const source of sources) source.off(name, guarded);
    };
  }
}
