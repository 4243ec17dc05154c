import type { Logger } from 'pino';
import { type RunningAgent, startAgent } from '../../../agent/src/main.js';
import { agentStatus, reloadAgent } from '../local-agent.js';
import { bundleFolder } from '../own-command.js';
import type { AgentFlags } from './flags.js';
import { until } from './until.js';

const FIRST_REPORT_MS = 30_000;

export function runAgent(
  { allow, allowCommands }: AgentFlags,
  logger: Logger,
  env = process.env,
): Promise<RunningAgent> {
  return startAgent({ env, bundleFolder: bundleFolder(), allow, allowCommands, logger });
}

/** Waits, within reason, until the hub knows the agent's accounts. */
export async function firstReport(agent: RunningAgent, env: NodeJS.ProcessEnv, signal: AbortSignal): Promise<void> {
  let hasRead = false;
  void agent.firstRead.then(() => (hasRead = true));
  await until(async () => hasRead && (await agentStatus(env))?.link.state === 'connected', FIRST_REPORT_MS, signal);
  // A reload answers once the hub has the latest report.
  await reloadAgent(env);
}
