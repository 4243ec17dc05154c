import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** Where everything lives inside one `LEEWAY_HOME`. */
export interface HomePaths {
  root: string;
  /** This machine's own rules. The one file that people edit. */
  config: string;
  /** How this machine reaches its hub. */
  link: string;
  /** How clients on this machine reach the hub that runs here. */
  localHub: string;
  hubFolder: string;
  agentFolder: string;
  agentSocket: string;
  /** Tasks' worktrees, outside the repositories that they come from. */
  worktrees: string;
}

export function homePaths(env: NodeJS.ProcessEnv): HomePaths {
  const root = resolve(env.LEEWAY_HOME || join(env.HOME ?? homedir(), '.leeway'));
  return {
    root,
    config: join(root, 'config.json'),
    link: join(root, 'link.json'),
    localHub: join(root, 'hub.json'),
    hubFolder: join(root, 'hub'),
    agentFolder: join(root, 'agent'),
    agentSocket: join(root, 'agent.sock'),
    worktrees: join(root, 'worktrees'),
  };
}
