import { Unreachable } from '@leeway/client/connection-errors';
import { LocalAgent } from '@leeway/client/local-agent';
import { homePaths } from '@leeway/home/paths';
import type { AgentStatus } from '@leeway/protocol';

export function localAgent(env = process.env): LocalAgent {
  return new LocalAgent(homePaths(env).agentSocket);
}

async function askIfRunning(method: 'GET' | 'POST', path: string, env: NodeJS.ProcessEnv): Promise<AgentStatus | null> {
  try {
    return await localAgent(env).ask({ method, path });
  } catch (error) {
    if (error instanceof Unreachable) return null;
    throw error;
  }
}

/** Null when no agent is running. */
export function agentStatus(env = process.env): Promise<AgentStatus | null> {
  return askIfRunning('GET', '/status', env);
}

/** Has a running agent read its config and its link again. Null when there is none. */
export function reloadAgent(env = process.env): Promise<AgentStatus | null> {
  return askIfRunning('POST', '/reload', env);
}
