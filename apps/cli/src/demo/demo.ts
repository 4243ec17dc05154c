import { mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { clientFor } from '../connect.js';
import { consoleLink } from '../console-link.js';
import { bundleFolder, ownCommand } from '../own-command.js';
import { showHubRanking } from '../ranking.js';
import { firstReport, runAgent } from '../serving/agent.js';
import { runHub, type RunningHub } from '../serving/hub.js';
import type { Lifetime } from '../serving/lifetime.js';
import { createLogger } from '../serving/logger.js';
import { welcomeLines } from '../serving/welcome.js';
import { type JsonOption, print, say } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';
import { PROJECT } from './cast.js';
import { play } from './play.js';
import { setStage } from './stage.js';

export interface DemoFlags extends JsonOption {
  port: number;
}

/** It sees none of this process's environment, so it cannot reach a real database. */
async function runDemoHub(home: string, port: number, { keep }: Lifetime): Promise<RunningHub> {
  const start = (on: number): Promise<RunningHub> =>
    runHub({ host: '127.0.0.1', port: on, simulated: true }, createLogger('hub', 'error'), { LEEWAY_HOME: home });
  const first = await start(port);
  let current = Promise.resolve(first);
  // To watch the fleet and the console ride out a restart.
  process.on('SIGUSR2', () => {
    current = current.then((hub) => hub.stop()).then(() => start(Number(new URL(first.url).port)));
  });
  keep({ stop: async () => (await current).stop() });
  return first;
}

export async function demo({ port, json }: DemoFlags, lifetime: Lifetime): Promise<void> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'leeway-demo-')));
  lifetime.keep({ stop: () => rm(folder, { recursive: true, force: true, maxRetries: 5 }) });
  const home = join(folder, 'hub');

  const { url, credentials } = await withProgress('Starting a hub', () => runDemoHub(home, port, lifetime), 0);
  const owner = clientFor(credentials);
  const startAgent = async (name: string, env: NodeJS.ProcessEnv): Promise<void> =>
    firstReport(lifetime.keep(await runAgent({}, createLogger(name, 'error'), env)), env, lifetime.signal);
  const stage = { folder, url, owner, bundleFolder: bundleFolder(), startAgent };
  await withProgress('Linking the simulated machines', () => setStage(stage, lifetime), 0);
  await withProgress('Giving them work', () => play(url, owner, lifetime), 0);
  const { link } = await consoleLink(owner, url);
  if (json) {
    print([JSON.stringify({ url, token: credentials.token, home, console: link })]);
    return;
  }

  print(['A SIMULATED fleet: the hub and agents are real, the accounts and work are not.', '']);
  await showHubRanking(owner);
  print(
    welcomeLines(link, [
      ['Watch the tasks, and why some wait', ownCommand(['tasks', '--watch'], home)],
      ['See what came back', ownCommand(['digest'], home)],
      ['See the fleet at a glance', ownCommand(['round'], home)],
      ['Submit a task', ownCommand(['run', '--follow', '--project', PROJECT, 'Fix the login bug'], home)],
    ]),
  );
  say(`The simulated fleet is running at ${url}. Ctrl-C removes it.`);
}
