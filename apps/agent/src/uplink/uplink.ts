import { isDeepStrictEqual } from 'node:util';
import { HubRefusal } from '@leeway/client';
import { Unreachable } from '@leeway/client/connection-errors';
import { type MachineLink, readMachineLink } from '@leeway/home/credentials';
import { homePaths } from '@leeway/home/paths';
import type { Acknowledgement, AgentRequests, HubHint, HubRequests, LinkStatus, Problem } from '@leeway/protocol';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { Socket } from 'socket.io-client';
import { AgentOptions } from '../platform/agent-options.js';
import { Listeners } from '../platform/listeners.js';
import { Log } from '../platform/log.js';
import { messageOf } from '../platform/sentence.js';
import { SleepDetector } from '../platform/sleep-detector.js';
import { openHubSocket } from './hub-socket.js';
import { LinkIdentity } from './link-identity.js';
import { copied, failedHandshake, retryDelayMs, UNLINKED, unreachable } from './link-status.js';

const ANSWER_DEADLINE_MS = 20_000;
/** A connection that drops sooner counts as one more failure, so a flapping link backs off too. */
const STEADY_AFTER_MS = 10_000;
/** After a longer sleep the socket may look open and be dead, and its ping would take most of a minute to fail. */
const SOCKET_OUTLASTS_MS = 15_000;

type Receiver = (body: unknown, acknowledge: (reply: Acknowledgement<unknown>) => void) => void;

/** The socket to the hub. It holds nothing back while offline: whoever has state sends it again on connect. */
@Injectable()
export class Uplink implements OnApplicationShutdown {
  private socket: Socket | null = null;
  private linked: MachineLink | null = null;
  private standing: LinkStatus = { state: 'connecting', words: 'Connecting to the hub.' };
  private failures = 0;
  /** On the real clock, like the network it waits for. It is also what keeps an offline agent's process alive. */
  private timer: NodeJS.Timeout | undefined;
  private readonly receivers = new Map<string, Receiver>();
  private readonly connects = new Listeners();
  private readonly losses = new Listeners();
  readonly onConnect = this.connects.add;
  /** After each connection that fails or drops. */
  readonly onOffline = this.losses.add;

  constructor(
    private readonly options: AgentOptions,
    private readonly log: Log,
    private readonly identity: LinkIdentity,
    sleep: SleepDetector,
  ) {
    sleep.onWaking(({ sleptMs }) => {
      if (sleptMs > SOCKET_OUTLASTS_MS) this.connect();
    });
    this.handle('ping', () => null);
  }

  get status(): LinkStatus {
    return this.standing;
  }

  get connected(): boolean {
    return this.standing.state === 'connected';
  }

  get link(): MachineLink | null {
    return this.linked;
  }

  /** Rejects with `HubRefusal` or `Unreachable`, at once when offline. */
  async ask<Name extends keyof AgentRequests>(
    name: Name,
    body: AgentRequests[Name]['body'],
  ): Promise<AgentRequests[Name]['answer']> {
    const { socket } = this;
    if (!socket?.connected) throw new Unreachable(this.standing.words);
    const reply = (await socket
      .timeout(ANSWER_DEADLINE_MS)
      .emitWithAck(name, body)
      .catch((cause: unknown) => {
        throw new Unreachable('The hub did not answer. Try again shortly.', { cause });
      })) as Acknowledgement<AgentRequests[Name]['answer']>;
    if (!reply.ok) throw new HubRefusal(reply.problem);
    return reply.answer;
  }

  handle<Name extends keyof HubRequests>(
    name: Name,
    answer: (body: HubRequests[Name]['body']) => HubRequests[Name]['answer'] | Promise<HubRequests[Name]['answer']>,
  ): void {
    this.receivers.set(name, (body, acknowledge) => {
      const answering = Promise.resolve(body as HubRequests[Name]['body']).then(answer);
      this.log.failuresOf(name, answering);
      answering.then(
        (value) => acknowledge({ ok: true, answer: value }),
        (error: unknown) => acknowledge({ ok: false, problem: internalProblem(error) }),
      );
    });
  }

  onHint(hint: HubHint, listener: () => void): void {
    this.receivers.set(hint, listener);
  }

  /** For a send that is tried again anyway: being offline is no news, and anything else is logged. */
  inBackground(what: string, sending: Promise<unknown>): void {
    const unlessOffline = sending.catch((error: unknown) => {
      if (!(error instanceof Unreachable)) throw error;
    });
    this.log.failuresOf(what, unlessOffline);
  }

  /** Reads the link afresh each time, so that joining again needs no restart. */
  connect(): void {
    this.hangUp();
    try {
      this.linked = readMachineLink(this.linkFile);
      if (!this.linked) this.retry(UNLINKED);
      else if (this.identity.isCopyOf(this.linked.machineId)) this.retry(copied(this.linked.name));
      else this.dial(this.linked);
    } catch (error) {
      this.retry({ state: 'unlinked', words: messageOf(error) });
    }
  }

  /** A connection that is up is kept, unless the link has changed. */
  reloadLink(): void {
    if (!this.connected || !isDeepStrictEqual(readMachineLink(this.linkFile), this.linked)) this.connect();
  }

  onApplicationShutdown(): void {
    this.hangUp();
  }

  private get linkFile(): string {
    return homePaths(this.options.env).link;
  }

  private dial(link: MachineLink): void {
    const socket = (this.socket = openHubSocket(link, this.identity.introduce(link.machineId)));
    if (this.connected) this.standing = { state: 'connecting', words: 'Connecting to the hub.' };
    this.timer = setTimeout(() => this.retry(unreachable(link.url, 'no answer')), ANSWER_DEADLINE_MS);
    for (const [name, receiver] of this.receivers) socket.on(name, receiver);
    socket.on('connect_error', (error) => {
      const status = failedHandshake(link, error);
      if (status.state === 'copied') this.identity.markAsCopy();
      this.retry(status);
    });
    socket.on('disconnect', (reason) => this.retry(unreachable(link.url, reason)));
    socket.on('connect', () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => (this.failures = 0), STEADY_AFTER_MS);
      this.stand({ state: 'connected', words: `Connected to the hub at ${link.url} as ${link.name}.` });
      this.connects.tell();
    });
  }

  private retry(status: LinkStatus): void {
    this.hangUp();
    this.stand(status);
    this.losses.tell();
    this.timer = setTimeout(() => this.connect(), retryDelayMs(status, this.failures++, Math.random()));
  }

  private hangUp(): void {
    clearTimeout(this.timer);
    this.socket?.off().disconnect();
    this.socket = null;
  }

  private stand(status: LinkStatus): void {
    const changed = status.state !== this.standing.state;
    this.standing = status;
    if (!changed) return;
    this.log[this.connected ? 'info' : 'warn'](status.words, { link: status.state });
    this.options.onLinkChange?.(status);
  }
}

function internalProblem(error: unknown): Problem {
  return { type: 'about:blank', title: 'The agent failed', status: 500, code: 'internal', detail: messageOf(error) };
}
