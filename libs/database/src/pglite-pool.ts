import type { PGlite } from '@electric-sql/pglite';
import { Duplex } from 'node:stream';
import pg from 'pg';

const TERMINATE = 'X'.charCodeAt(0);
const ROLLBACK = Buffer.from('Q\0\0\0\x0dROLLBACK\0', 'latin1');

/** What `pg` takes for a socket, speaking PostgreSQL's wire protocol to PGlite in memory. */
class PgliteSocket extends Duplex {
  private hasStarted = false;

  constructor(private readonly pglite: PGlite) {
    super();
  }

  connect(): void {
    process.nextTick(() => this.emit('connect'));
  }

  setNoDelay(): void {}
  setKeepAlive(): void {}
  ref(): void {}
  unref(): void {}
  override _read(): void {}

  override _writev(chunks: { chunk: Buffer }[], done: (error?: Error) => void): void {
    const message = Buffer.concat(chunks.map(({ chunk }) => chunk));
    this.pglite.runExclusive(() => this.exchange(message)).then(() => done(), done);
  }

  override _final(done: () => void): void {
    done();
    this.destroy();
  }

  private async exchange(message: Buffer): Promise<void> {
    if (this.hasStarted && message[0] === TERMINATE) {
      this.push(null);
      return;
    }
    // The session outlives its connections, so it may still hold the last one's transaction.
    if (!this.hasStarted && this.pglite.isInTransaction()) await this.pglite.execProtocol(ROLLBACK);
    this.hasStarted = true;
    const replies: Buffer[] = [];
    await this.pglite.execProtocolRawStream(message, { onRawData: (data) => replies.push(Buffer.from(data)) });
    // Answering on a later turn of the event loop keeps a run of queries from starving timers and sockets.
    if (replies.length > 0) setImmediate(() => this.push(Buffer.concat(replies)));
  }
}

/** A real pool of one connection: PGlite has one session, and the pool's queue keeps transactions apart. */
export function pglitePool(pglite: PGlite): pg.Pool {
  return new pg.Pool({
    max: 1,
    idleTimeoutMillis: 0,
    user: 'postgres',
    database: 'postgres',
    ssl: false,
    stream: () => new PgliteSocket(pglite),
  });
}
