import { readConfig } from '@leeway/home/config';
import { homePaths } from '@leeway/home/paths';
import { localHarnesses } from '../local-harnesses.js';
import { checkDisk, checkFolders } from './disk-checks.js';
import { type Finding, problem } from './finding.js';
import { checkHarness } from './harness-checks.js';
import { checkAgent, checkHub, checkVersions } from './link-checks.js';

async function checkConfigured(): Promise<Finding[]> {
  const config = readConfig(process.env);
  const harnesses = await Promise.all(Object.values(localHarnesses(config)).map(checkHarness));
  return [...harnesses.flat(), ...checkFolders(config)];
}

/** A check that cannot be made is a finding too, and hides no other. */
async function findingsOf(subject: string, check: () => Finding[] | Promise<Finding[]>): Promise<Finding[]> {
  try {
    return await check();
  } catch (error) {
    return [problem(subject, (error as Error).message, null)];
  }
}

export async function examine(): Promise<Finding[]> {
  const paths = homePaths(process.env);
  const findings = await Promise.all([
    findingsOf('config', checkConfigured),
    findingsOf('hub', () => checkHub(paths)),
    findingsOf('machines', () => checkVersions(paths)),
    findingsOf('agent', checkAgent),
    findingsOf('disk', () => checkDisk(paths.root)),
  ]);
  return findings.flat();
}
