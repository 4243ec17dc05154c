import { userInfo } from 'node:os';
import { join } from 'node:path';
import plist from 'plist';
import { control, type Service, type ServiceManager, tryControl } from './manager.js';

const LABEL = 'local.leeway';

function render({ command, env, logFile }: Service): string {
  const job = {
    Label: LABEL,
    ProgramArguments: command,
    EnvironmentVariables: env,
    RunAtLoad: true,
    KeepAlive: true,
    // Running tasks outlive a restart.
    AbandonProcessGroup: true,
    StandardOutPath: logFile,
    StandardErrorPath: logFile,
  };
  return `${plist.build(job)}\n`;
}

export function launchd(home: string): ServiceManager {
  const file = join(home, 'Library', 'LaunchAgents', `${LABEL}.plist`);
  const domain = `gui/${userInfo().uid}`;
  const job = `${domain}/${LABEL}`;
  const stop = (): void => {
    if (tryControl('launchctl', ['print', job]).succeeded) control('launchctl', ['bootout', job]);
  };
  return {
    file,
    render,
    start: () => {
      stop();
      control('launchctl', ['bootstrap', domain, file]);
    },
    stop,
    isRunning: () => /^\s*state = running$/m.test(tryControl('launchctl', ['print', job]).output),
    advice: ({ logFile }) => [`Its log: ${logFile}`],
  };
}
