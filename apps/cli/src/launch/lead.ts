import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Unreachable } from '@leeway/client/connection-errors';
import type { Profile } from '@leeway/harness';
import { type FolderLock, lockFolder } from '@leeway/home/lock';
import { homePaths } from '@leeway/home/paths';
import { HARNESSES, type HarnessName, type LimitMet, type ProfileReport, type SessionGrant } from '@leeway/protocol';
import { localAgent } from '../local-agent.js';

/** A frozen agent or hub must not keep a person from their session. */
const PATIENCE_MS = 10_000;

function folderOf(conversationId: string): string {
  return join(homePaths(process.env).launchFolder, 'conversations', conversationId);
}

const leadFileOf = (conversationId: string): string => join(folderOf(conversationId), 'lead');

/** A launched session as this machine's agent knows it. It stays one lead through every move and later resume. */
export class LaunchedLead {
  readonly sessionId: string;
  private readonly agent = localAgent();
  private granted?: SessionGrant;
  private claimed?: { id: string; lock: FolderLock };

  /** A conversation that was not launched is the lead of its own id. */
  constructor(
    private readonly harness: HarnessName,
    private readonly cwd: string,
    resumedId: string | undefined,
  ) {
    const file = resumedId && leadFileOf(resumedId);
    const known = file && existsSync(file) ? readFileSync(file, 'utf8') : '';
    this.sessionId = known || (resumedId ?? `launch-${randomUUID()}`);
  }

  /** Somewhere private for what concerns the conversation. */
  get folder(): string {
    return folderOf(this.claimed?.id ?? this.sessionId);
  }

  /** False if another launch has the conversation. After `/clear`, the lead goes with the new one. */
  claim(id: string): boolean {
    if (this.claimed?.id === id) return true;
    const lock = lockFolder(folderOf(id));
    if (!lock) return false;
    if (this.claimed) rmSync(leadFileOf(this.claimed.id), { force: true });
    this.claimed?.lock.release();
    this.claimed = { id, lock };
    writeFileSync(leadFileOf(id), this.sessionId);
    return true;
  }

  async grant(): Promise<SessionGrant> {
    return (this.granted ??= await this.open({}).catch((cause: unknown) => {
      throw new Unreachable((cause as Error).message, { cause });
    }));
  }

  /** Says where its wakes are to go. */
  async sitAt({ folder }: Profile, conversationId: string): Promise<void> {
    const threadId = HARNESSES[this.harness].wokenBy === 'push' ? conversationId : undefined;
    await this.open({ harness: this.harness, profileFolder: folder, threadId, hired: true }).catch(() => undefined);
  }

  /** As the agent last read them. Null if it cannot be asked. */
  profiles(): Promise<ProfileReport[] | null> {
    return this.agent.ask<ProfileReport[]>({ method: 'GET', path: '/profiles' }, PATIENCE_MS).catch(() => null);
  }

  reportLimit({ harness, folder }: Profile, met: Omit<LimitMet, 'harness' | 'profileFolder'>): Promise<void> {
    return this.tell('/session-limits', { ...met, harness, profileFolder: folder });
  }

  readAgain({ harness, folder }: Profile): Promise<void> {
    return this.tell('/account-reads', { harness, profileFolder: folder });
  }

  /** An agent that is down ends the session when it finds this process gone. */
  async end(): Promise<void> {
    const path = `/sessions/${this.sessionId}`;
    await this.agent.ask({ method: 'DELETE', path }, PATIENCE_MS).catch(() => undefined);
  }

  private open(more: object): Promise<SessionGrant> {
    const body = {
      sessionId: this.sessionId,
      name: `${this.harness} in ${basename(this.cwd).slice(0, 60)}`,
      pid: process.pid,
      attemptId: process.env.LEEWAY_ATTEMPT_ID || undefined,
      ...more,
    };
    return this.agent.ask({ method: 'POST', path: '/sessions', body }, PATIENCE_MS);
  }

  /** An agent that is down reads every account when it starts. */
  private async tell(path: string, body: object): Promise<void> {
    await this.agent.ask({ method: 'POST', path, body }, PATIENCE_MS).catch(() => undefined);
  }
}
