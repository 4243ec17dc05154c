import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import pg from 'pg';
import { eventually } from './eventually.js';
import { scratchFolder } from './scratch.js';

const DEBIAN_POSTGRES = '/usr/lib/postgresql';

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** PostgreSQL and PgBouncer refuse to run as root. */
function userWithoutRoot() {
  const idOf = (flag: string) => Number(execFileSync('id', [flag, 'nobody']));
  return process.getuid?.() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : undefined;
}

async function connectOnce(url: string): Promise<void> {
  const client = new pg.Client(url).on('error', () => undefined);
  await client.connect();
  await client.end();
}

/** A server of our own on a free loopback port, which a test may stop and start again. */
abstract class Service {
  protected child?: ChildProcess;
  protected readonly folder = scratchFolder();

  constructor(protected readonly port: number) {}

  abstract readonly url: string;
  protected abstract readonly crashSignal: NodeJS.Signals;
  protected abstract launch(): ChildProcess;
  protected abstract answers(): Promise<void>;

  async start(): Promise<this> {
    this.child = this.launch();
    await once(this.child, 'spawn');
    await eventually(() => this.answers());
    return this;
  }

  async remove(): Promise<void> {
    await this.stop();
    rmSync(this.folder, { recursive: true });
  }

  /** Stops its processes where they are, with every connection left open. Answers with how to let them go on. */
  freeze(): () => void {
    const { pid } = this.child!;
    process.kill(pid!, 'SIGSTOP');
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
    for (const child of children) process.kill(Number(child), 'SIGSTOP');
    return () => [...children, pid].forEach((each) => process.kill(Number(each), 'SIGCONT'));
  }

  /** As a crash would. */
  async stop(): Promise<void> {
    const { child } = this;
    this.child = undefined;
    if (child?.kill(this.crashSignal)) await once(child, 'exit');
  }
}

export class PostgresServer extends Service {
  readonly url = `postgres://leeway@127.0.0.1:${this.port}/postgres`;
  /** Unlike SIGKILL, it takes the backends with it. */
  protected readonly crashSignal = 'SIGQUIT';

  static async start(): Promise<PostgresServer> {
    return new PostgresServer(await freePort()).start();
  }

  protected launch(): ChildProcess {
    const user = userWithoutRoot();
    const options = { ...user, cwd: this.folder, env: { PATH: process.env.PATH }, stdio: 'ignore' as const };
    const version = existsSync(DEBIAN_POSTGRES) && Math.max(...readdirSync(DEBIAN_POSTGRES).map(Number));
    const program = (name: string) => (version ? `${DEBIAN_POSTGRES}/${version}/bin/${name}` : name);
    if (!existsSync(join(this.folder, 'data'))) {
      if (user) chownSync(this.folder, user.uid, user.gid);
      execFileSync(
        program('initdb'),
        ['-D', 'data', '-U', 'leeway', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync'],
        options,
      );
    }
    // A zone far from UTC, so that a time stored without one shows.
    const settings = ['-h', '127.0.0.1', '-p', String(this.port), '-k', '', '-c', 'timezone=Asia/Kolkata'];
    return spawn(program('postgres'), ['-D', 'data', ...settings], options);
  }

  protected answers(): Promise<void> {
    return connectOnce(this.url);
  }
}

export class PgBouncer extends Service {
  readonly url = `postgres://leeway@127.0.0.1:${this.port}/pooled`;
  protected readonly crashSignal = 'SIGKILL';

  /** Every other setting is PgBouncer's default. */
  static async start(databaseUrl: string, poolMode: string, tls: { cert: string; key: string }): Promise<PgBouncer> {
    const pooler = new PgBouncer(await freePort());
    const { port, pathname } = new URL(databaseUrl);
    const config = `[databases]
pooled = host=127.0.0.1 port=${port} dbname=${pathname.slice(1)} user=leeway
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${pooler.port}
unix_socket_dir =
auth_type = any
pool_mode = ${poolMode}
client_tls_sslmode = allow
client_tls_cert_file = cert
client_tls_key_file = key
`;
    for (const [name, text] of Object.entries({ config, ...tls })) writeFileSync(join(pooler.folder, name), text);
    return pooler.start();
  }

  protected launch(): ChildProcess {
    const user = userWithoutRoot();
    if (user) chownSync(this.folder, user.uid, user.gid);
    const env = { PATH: `${process.env.PATH}:/usr/sbin` };
    return spawn('pgbouncer', ['config'], { ...user, cwd: this.folder, env, stdio: 'ignore' });
  }

  protected answers(): Promise<void> {
    return connectOnce(this.url);
  }
}

export class RedisServer extends Service {
  readonly url = `redis://127.0.0.1:${this.port}`;
  protected readonly crashSignal = 'SIGKILL';

  static async start(): Promise<RedisServer> {
    return new RedisServer(await freePort()).start();
  }

  async flush(): Promise<void> {
    const redis = new Redis(this.url, { lazyConnect: true, retryStrategy: null }).on('error', () => undefined);
    await redis.connect();
    await redis.flushall();
    redis.disconnect();
  }

  protected launch(): ChildProcess {
    const settings = ['--bind', '127.0.0.1', '--port', String(this.port), '--save', ''];
    return spawn('redis-server', settings, { cwd: this.folder, env: { PATH: process.env.PATH }, stdio: 'ignore' });
  }

  protected answers(): Promise<void> {
    return this.flush();
  }
}
