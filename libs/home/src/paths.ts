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
  /** The owner's token, on a machine that joined a hub. */
  login: string;
  hubFolder: string;
  agentFolder: string;
  agentSocket: string;
  /** What the hub last told this machine of the fleet. */
  view: string;
  /** Where each status line leaves word for the agent. */
  statusLines: string;
  /** What `leeway launch` keeps. */
  launchFolder: string;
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
    login: join(root, 'login.json'),
    hubFolder: join(root, 'hub'),
    agentFolder: join(root, 'agent'),
    agentSocket: join(root, 'agent.sock'),
    view: join(root, 'agent', 'view.json'),
    statusLines: join(root, 'agent', 'status-lines'),
    launchFolder: join(root, 'launch'),
    worktrees: join(root, 'worktrees'),
  };
}
