import { HubRefusal } from '@leeway/client';
import { everyItem } from '@leeway/client/paging';
import { readCredentials } from '@leeway/home/credentials';
import type { HomePaths } from '@leeway/home/paths';
import { VERSION } from '@leeway/home/version';
import { durationWords, SECOND_MS } from '@leeway/protocol/durations';
import { clientFor } from '../connect.js';
import { agentStatus } from '../local-agent.js';
import { type Finding, ok, problem, warning } from './finding.js';

const TOLERATED_SKEW_MS = 30 * SECOND_MS;

export function clockFinding(aheadMs: number): Finding {
  if (Math.abs(aheadMs) <= TOLERATED_SKEW_MS) return ok('clock', "Agrees with the hub's");
  const words = `It is ${durationWords(Math.abs(aheadMs))} ${aheadMs > 0 ? 'ahead of' : 'behind'} the hub's.`;
  return warning('clock', words, 'Turn on network time on both machines.');
}

export async function checkHub(paths: HomePaths): Promise<Finding[]> {
  const credentials = readCredentials(paths.link) ?? readCredentials(paths.localHub);
  if (!credentials) {
    return [
      problem(
        'hub',
        'This machine is not linked to a hub.',
        'Run leeway up, or paste the command from leeway link on the hub.',
      ),
    ];
  }
  try {
    const { hub, name } = await clientFor(credentials).whoAmI();
    return [
      ok('hub', `${credentials.url} knows this machine as ${name}`),
      ...(hub.version === VERSION
        ? []
        : [warning('hub', `It runs ${hub.version} and this is ${VERSION}.`, 'Install one version on both.')]),
      clockFinding(Date.now() - Date.parse(hub.now)),
    ];
  } catch (error) {
    if (!(error instanceof HubRefusal && error.problem.code === 'unauthorized')) throw error;
    return [
      problem(
        'hub',
        `${credentials.url} no longer accepts this machine.`,
        'Run leeway link there, and paste its command here.',
      ),
    ];
  }
}

/** Only the hub's own machine has a token that may list the others. */
export async function checkVersions(paths: HomePaths): Promise<Finding[]> {
  const owner = readCredentials(paths.localHub);
  if (!owner) return [];
  const hub = clientFor(owner);
  // A hub that does not answer is `checkHub`'s to report.
  const machines = await everyItem('machines', (page) => hub.machines(page)).catch(() => []);
  return machines
    .filter(({ behind, status }) => behind && status !== 'revoked')
    .map(({ name, info }) =>
      warning(
        'machines',
        `${name} runs ${info?.version}, older than the hub.`,
        'Upgrade Leeway there, and restart its agent. Running tasks go on.',
      ),
    );
}

export async function checkAgent(): Promise<Finding[]> {
  const status = await agentStatus();
  if (!status)
    return [
      problem(
        'agent',
        'It is not running.',
        'Run leeway up, or leeway agent. leeway service install keeps it running.',
      ),
    ];
  const { link, version, problems } = status;
  return [
    link.state === 'connected' ? ok('agent', 'Running, and connected') : problem('agent', link.words, null),
    ...(version === VERSION
      ? []
      : [warning('agent', `It runs ${version} and this is ${VERSION}.`, 'Restart it. Running tasks go on.')]),
    ...problems.map((words) => problem('agent', words, null)),
  ];
}
