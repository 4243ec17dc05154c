// `npm run dev`: the demo's simulated fleet, on a hub and agents that restart when their source changes.
import { readCredentials } from '@leeway/home/credentials';
import { homePaths } from '@leeway/home/paths';
import react from '@vitejs/plugin-react-swc';
import getPort from 'get-port';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createServer } from 'vite';
import { clientFor } from '../apps/cli/src/connect.js';
import { consoleLink } from '../apps/cli/src/console-link.js';
import { play } from '../apps/cli/src/demo/play.js';
import { setStage } from '../apps/cli/src/demo/stage.js';
import { agentStatus, reloadAgent } from '../apps/cli/src/local-agent.js';
import { type Lifetime, serveUntilStopped } from '../apps/cli/src/serving/lifetime.js';
import { until } from '../apps/cli/src/serving/until.js';

const START_MS = 300_000;
const NEST = 'node_modules/@nestjs/cli/bin/nest.js';
const builtFile = (app: string): string => `build/apps/${app}/standalone.js`;

/** In a group of its own, so that Ctrl-C reaches it only once the fleet's tasks have been stopped. */
function startNode(words: string[], env: NodeJS.ProcessEnv, { keep }: Lifetime): void {
  const child = spawn(process.execPath, words, { env, stdio: ['ignore', 'inherit', 'inherit'], detached: true });
  const exited = once(child, 'exit');
  keep({ stop: () => child.kill() && exited });
}

/** `nest start --watch` would compile once for each of the fleet's agents. */
function startApp(app: string, words: string[], env: NodeJS.ProcessEnv, lifetime: Lifetime): void {
  const watching = ['--watch-path', builtFile(app), '--watch-preserve-output', '--enable-source-maps'];
  startNode([...watching, builtFile(app), ...words], env, lifetime);
}

await serveUntilStopped(async (lifetime) => {
  const waitFor = async (what: string, isSo: () => boolean | Promise<boolean>): Promise<void> => {
    if (!(await until(async () => isSo(), START_MS, lifetime.signal))) throw new Error(`${what} did not start.`);
  };
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'leeway-dev-')));
  lifetime.keep({ stop: () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }) });

  rmSync('build', { recursive: true, force: true });
  startNode([NEST, 'build', 'hub', 'agent', '--watch', '--preserveWatchOutput'], process.env, lifetime);
  await waitFor('The build', () => existsSync(builtFile('hub')) && existsSync(builtFile('agent')));

  const hubEnv = { LEEWAY_HOME: join(folder, 'hub') };
  const { localHub } = homePaths(hubEnv);
  startApp('hub', ['--simulated', '--port', String(await getPort({ host: '127.0.0.1' }))], hubEnv, lifetime);
  await waitFor('The hub', () => existsSync(localHub));
  const credentials = readCredentials(localHub);
  if (!credentials) throw new Error(`${localHub} has gone.`);
  const { url } = credentials;
  const owner = clientFor(credentials);

  const startAgent = async (name: string, env: NodeJS.ProcessEnv): Promise<void> => {
    startApp('agent', [], env, lifetime);
    await waitFor(`The agent of ${name}`, async () => (await agentStatus(env))?.link.state === 'connected');
    await reloadAgent(env);
  };
  await setStage({ folder, url, owner, bundleFolder: resolve('dist'), startAgent }, lifetime);
  await play(url, owner, lifetime);

  const ownListeners = process.listeners('SIGTERM');
  const page = await createServer({
    root: 'apps/console',
    plugins: [react()],
    server: { host: '127.0.0.1', proxy: { '^/(v1|api|socket\\.io)/': { target: url, ws: true } } },
  });
  // Vite's own listener exits at once, which would leave the fleet running.
  for (const listener of process.listeners('SIGTERM')) {
    if (!ownListeners.includes(listener)) process.off('SIGTERM', listener);
  }
  lifetime.keep({ stop: () => page.close() });
  const [pageUrl = url] = (await page.listen()).resolvedUrls?.local ?? [];
  console.log(`The console, with hot reload: ${(await consoleLink(owner, pageUrl)).link}`);
  console.log(`The CLI, on this fleet: LEEWAY_HOME=${hubEnv.LEEWAY_HOME} node dist/leeway.js usage`);
});
