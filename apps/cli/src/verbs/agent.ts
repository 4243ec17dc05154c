import type { Command } from 'commander';
import { addAgentFlags, type AgentFlags } from '../serving/flags.js';
import { serveUntilStopped } from '../serving/lifetime.js';
import { say } from '../terminal/output.js';

export const examples = ['leeway agent', 'leeway agent --allow ~/code --allow-commands'];

export function define(command: Command): void {
  addAgentFlags(command).action((flags: AgentFlags) =>
    serveUntilStopped(async ({ keep }) => {
      const [{ runAgent }, { createLogger }] = await Promise.all([
        import('../serving/agent.js'),
        import('../serving/logger.js'),
      ]);
      keep(await runAgent(flags, createLogger('agent', 'info')));
      say('The agent is running. Stopping it leaves running tasks alone.');
    }),
  );
}
