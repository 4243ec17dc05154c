import {
  createPostgresBackend,
  type Job,
  type PgPool,
  Queue,
  type QueueOptions,
  withBackend,
  Worker,
  type WorkerOptions,
} from 'bullmq';
import type { RedisConnections } from './redis.js';

export type AnyQueue = Pick<Queue, 'add' | 'upsertJobScheduler' | 'getJobScheduler' | 'removeJobScheduler' | 'close'>;
export type AnyWorker = Pick<Worker, 'close'>;

/** Where BullMQ keeps its jobs. */
export abstract class JobBackend {
  abstract queue(name: string, options: Omit<QueueOptions, 'connection'>, onError: (error: Error) => void): AnyQueue;
  abstract worker(
    name: string,
    work: (job: Job) => Promise<unknown>,
    options: Omit<WorkerOptions, 'connection'>,
    onError: (error: Error) => void,
  ): AnyWorker;
}

export function jobsInDatabase(connection: PgPool): JobBackend {
  const postgres = withBackend(createPostgresBackend);
  return {
    queue: (name, options, onError) => new postgres.Queue(name, { ...options, connection }).on('error', onError),
    worker: (name, work, options, onError) =>
      new postgres.Worker(name, work, { ...options, connection }).on('error', onError),
  };
}

export function jobsInRedis(
  redis: RedisConnections,
  connection: NonNullable<RedisConnections['publisher']>,
): JobBackend {
  const prefix = 'leeway';
  // An outage is reported once by RedisConnections, not by every queue on every retry.
  const unlessDown = (onError: (error: Error) => void) => (error: Error) => {
    if (connection.status === 'ready') onError(error);
  };
  return {
    queue: (name, options, onError) =>
      new Queue(name, { ...options, prefix, connection }).on('error', unlessDown(onError)),
    worker: (name, work, options, onError) =>
      new Worker(name, work, { ...options, prefix, connection: redis.patient() }).on('error', unlessDown(onError)),
  };
}
