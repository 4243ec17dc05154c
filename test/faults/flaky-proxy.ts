import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** Stands between an agent and the hubs on loopback, taking them in turn as a load balancer would. */
export class FlakyProxy {
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer((socket) => this.carry(socket));
  private state: 'open' | 'dropping' | 'stalled' = 'open';
  private turn = 0;

  private constructor(private readonly hubPorts: number[]) {}

  static async start(hubUrls: string[]): Promise<FlakyProxy> {
    const proxy = new FlakyProxy(hubUrls.map((url) => Number(new URL(url).port)));
    await once(proxy.server.listen(0, '127.0.0.1'), 'listening');
    return proxy;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** The hub that the latest connection went to. */
  get hubUrl(): string {
    return `http://127.0.0.1:${this.hubPorts[(this.turn - 1) % this.hubPorts.length]}`;
  }

  /** Ends every connection, with whatever it had in flight. */
  cut(): void {
    for (const socket of this.sockets) socket.destroy();
  }

  /** Swallows every byte until healed, while both ends believe that they are connected. */
  drop(): void {
    if (this.state === 'open') this.state = 'dropping';
  }

  /** Holds every byte until healed, and then delivers them all, late. */
  stall(): void {
    if (this.state !== 'open') return;
    this.state = 'stalled';
    for (const socket of this.sockets) socket.pause();
  }

  heal(): void {
    // A stream with a hole in it cannot go on.
    if (this.state === 'dropping') this.cut();
    this.state = 'open';
    for (const socket of this.sockets) socket.resume();
  }

  close(): void {
    this.server.close();
    this.cut();
  }

  private carry(agent: Socket): void {
    const hub = connect(this.hubPorts[this.turn++ % this.hubPorts.length], '127.0.0.1');
    for (const [from, to] of [
      [agent, hub],
      [hub, agent],
    ]) {
      this.sockets.add(from);
      from.on('data', (bytes) => this.state !== 'dropping' && to.write(bytes));
      from.on('error', () => undefined);
      from.on('close', () => {
        this.sockets.delete(from);
        to.destroy();
      });
      if (this.state === 'stalled') from.pause();
    }
  }
}
