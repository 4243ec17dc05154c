import { UserError } from '@leeway/home/user-error';
import { Injectable, Logger, type OnApplicationShutdown } from '@nestjs/common';
import { Redis, type RedisOptions } from 'ioredis';
import { HubConfig } from './hub-config.js';

const LONGEST_RETRY_MS = 2000;
/** Each connection of each hub finds a returned Redis by its own retries. */
const ALL_BACK_WITHIN_MS = 2 * LONGEST_RETRY_MS;
/** A frozen server keeps its connections open, and no request may wait on it for good. */
const COMMAND_TIMEOUT_MS = 5000;

/** Redis carries only hints, so one that cannot be sent now is dropped rather than queued or thrown. */
class HintPublisher extends Redis {
  override publish(channel: string | Buffer, message: string | Buffer): Promise<number> {
    return super.publish(channel, message).catch(() => 0);
  }
}

/** Every connection to Redis, which several hubs need and a single hub does without. */
@Injectable()
export class RedisConnections implements OnApplicationShutdown {
  private readonly logger = new Logger('Redis');
  private readonly opened: Redis[] = [];
  private settledAtMs = 0;
  /** Null on a single hub. */
  readonly publisher: Redis | null;

  constructor(private readonly config: HubConfig) {
    this.publisher = config.redisUrl
      ? this.open(HintPublisher, { enableOfflineQueue: false, lazyConnect: true, commandTimeout: COMMAND_TIMEOUT_MS })
      : null;
  }

  async connect(): Promise<void> {
    const { publisher } = this;
    if (!publisher) return;
    await publisher.connect().catch((cause: unknown) => {
      this.onApplicationShutdown();
      throw new UserError('Redis refused or did not answer: check LEEWAY_REDIS_URL.', { cause });
    });
    let isUp = true;
    publisher.on('close', () => {
      if (isUp && this.opened.length > 0) this.logger.warn('Lost Redis. Jobs and news of other hubs wait for it.');
      isUp = false;
      this.settledAtMs = Infinity;
    });
    publisher.on('ready', () => {
      this.logger.log('Redis is back.');
      isUp = true;
      this.settledAtMs = performance.now() + ALL_BACK_WITHIN_MS;
    });
  }

  /** Whether every hub had had time to find Redis by `atMs`, a `performance.now()`, and it has stayed up since. */
  isSettledSince(atMs: number): boolean {
    return this.settledAtMs <= atMs;
  }

  /** A connection whose commands wait out an outage, for subscribers and workers. */
  patient(): Redis {
    return this.open(Redis, { maxRetriesPerRequest: null });
  }

  onApplicationShutdown(): void {
    for (const connection of this.opened.splice(0)) connection.disconnect();
  }

  private open(
    Connection: typeof HintPublisher,
    options: Pick<RedisOptions, 'commandTimeout' | 'enableOfflineQueue' | 'lazyConnect' | 'maxRetriesPerRequest'>,
  ): Redis {
    const retryStrategy = (attempt: number): number => Math.min(attempt * 100, LONGEST_RETRY_MS);
    const connection = new Connection(this.config.redisUrl ?? '', { ...options, retryStrategy });
    // The publisher reports an outage once, for all of them.
    connection.setMaxListeners(0).on('error', () => undefined);
    this.opened.push(connection);
    return connection;
  }
}
