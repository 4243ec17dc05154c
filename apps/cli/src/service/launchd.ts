import { userInfo } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '@leeway/home/user-error';
import plist from 'plist';
import { control, type Service, type ServiceManager, tryControl } from './manager.js';

const LABEL = 'local.leeway';
const POLL_MS = 200;
/** launchd kills a job 20 seconds after asking it to stop. */
const UNLOAD_MS = 60_000;

function render({ command, env, logFile }: Service): string {
  const job = {
    Label: LABEL,
    ProgramArguments: command,
    EnvironmentVariables: env,
    RunAtLoad: true,
    KeepAlive: true,
    // Otherwise launchd throttles the agent, and every task with it.
    ProcessType: 'Interactive',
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
  const isLoaded = (): boolean => tryControl('launchctl', ['print', job]).succeeded;
  const stop = async (): Promise<void> => {
    if (!isLoaded()) return;
    control('launchctl', ['bootout', job]);
    // `bootout` returns before the job has gone, and until then `bootstrap` fails with error 5.
    for (let waitedMs = 0; isLoaded(); waitedMs += POLL_MS) {
      if (waitedMs >= UNLOAD_MS) throw new UserError(`launchd is still stopping ${job}. Try again in a minute.`);
      await sleep(POLL_MS);
    }
  };
  return {
    file,
    render,
    start: async () => {
      await stop();
      control('launchctl', ['bootstrap', domain, file]);
    },
    stop,
    isRunning: () => /^\s*state = running$/m.test(tryControl('launchctl', ['print', job]).output),
    advice: ({ logFile }) => [`Its log: ${logFile}`],
  };
}
