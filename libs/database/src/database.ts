import { PrismaPg } from '@prisma/adapter-pg';
import type pg from 'pg';
import { type Prisma, PrismaClient } from './generated/client.js';

/** Generous, since every transaction on the embedded database queues for one connection. */
const TRANSACTION_LIMIT_MS = 30_000;

export class Database extends PrismaClient {
  constructor(pool: pg.Pool) {
    super({
      adapter: new PrismaPg(pool),
      transactionOptions: { maxWait: TRANSACTION_LIMIT_MS, timeout: TRANSACTION_LIMIT_MS },
    });
  }
}

export type Transaction = Prisma.TransactionClient;

/** Waits for every other hub's transaction of this name, and holds them off until this one ends. */
export async function takeLock(tx: Transaction, name: string): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${name}, 0))`;
}
