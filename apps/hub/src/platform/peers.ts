import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { EventEmitter } from 'node:events';
import { newId } from './ids.js';
import { RedisConnections } from './redis.js';

const CHANNEL = 'leeway:signals';
const HEARTBEAT_MS = 3000;
const GONE_AFTER_BEATS = 4;

interface Envelope {
  hubId: string;
  sequence: number;
  /** Left out of a heartbeat. */
  name?: string;
  payload?: unknown;
}

interface PeerEvents {
  message: [name: string, payload: unknown];
  /** Some hub's messages may not have arrived. */
  missed: [];
  gone: [hubId: string];
  beat: [];
}

/** The other hubs, heard through Redis. Messages are numbered, so a lost one is noticed within a heartbeat. */
@Injectable()
export class Peers implements OnModuleInit, OnModuleDestroy {
  readonly hubId = newId('hub');
  readonly events = new EventEmitter<PeerEvents>();
  private readonly heard = new Map<string, { sequence: number; silentBeats: number }>();
  private sequence = 0;
  private heartbeat?: NodeJS.Timeout;

  constructor(private readonly redis: RedisConnections) {}

  /** Those that have been heard, and are not yet taken for gone. */
  get count(): number {
    return this.heard.size;
  }

  async onModuleInit(): Promise<void> {
    if (!this.redis.publisher) return;
    const subscriber = this.redis.patient();
    subscriber.on('message', (_channel, text) => this.receive(JSON.parse(text) as Envelope));
    await subscriber.subscribe(CHANNEL);
    this.heartbeat = setInterval(() => this.beat(), HEARTBEAT_MS);
    this.send();
  }

  onModuleDestroy(): void {
    clearInterval(this.heartbeat);
  }

  send(name?: string, payload?: unknown): void {
    const envelope: Envelope = { hubId: this.hubId, sequence: ++this.sequence, name, payload };
    void this.redis.publisher?.publish(CHANNEL, JSON.stringify(envelope));
  }

  private receive({ hubId, sequence, name, payload }: Envelope): void {
    if (hubId === this.hubId) return;
    const isNext = this.heard.get(hubId)?.sequence === sequence - 1;
    this.heard.set(hubId, { sequence, silentBeats: 0 });
    if (!isNext) this.events.emit('missed');
    if (name) this.events.emit('message', name, payload);
  }

  private beat(): void {
    this.send();
    this.events.emit('beat');
    for (const [hubId, peer] of this.heard) {
      if (++peer.silentBeats <= GONE_AFTER_BEATS) continue;
      this.heard.delete(hubId);
      this.events.emit('gone', hubId);
      // It may have died between a commit and the news of it.
      this.events.emit('missed');
    }
  }
}
