import 'reflect-metadata';
import { lockFolder } from '@leeway/home/lock';
import { homePaths } from '@leeway/home/paths';
import { UserError } from '@leeway/home/user-error';
import type { INestApplicationContext } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { AccountsService } from './accounts/accounts.service.js';
import { AgentModule } from './agent.module.js';
import { LocalServer } from './local/local-server.js';
import type { AgentOptions } from './platform/agent-options.js';
import { Uplink } from './uplink/uplink.js';

export type { AgentOptions };

export interface RunningAgent {
  app: INestApplicationContext;
  /** Resolves once each profile has been read. */
  firstRead: Promise<void>;
  /** Running tasks are left alone, and the next agent on this home picks them up. */
  stop: () => Promise<void>;
}

/** Resolves once the agent is at work, whether or not its hub can be reached. */
export async function startAgent(options: AgentOptions): Promise<RunningAgent> {
  const { root, agentFolder } = homePaths(options.env);
  const lock = lockFolder(agentFolder);
  if (!lock) throw new UserError(`An agent is already running on ${root}. Stop it, or set another LEEWAY_HOME.`);

  let app: INestApplicationContext | undefined;
  let stopping: Promise<void> | undefined;
  const stop = (): Promise<void> => (stopping ??= Promise.resolve(app?.close()).finally(() => lock.release()));
  try {
    app = await NestFactory.createApplicationContext(AgentModule.with(options), { logger: false, abortOnError: false });
    await app.get(LocalServer).listen();
    app.get(Uplink).connect();
    return { app, firstRead: app.get(AccountsService).firstRead, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
