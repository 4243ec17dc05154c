import type { Harness, Profile } from '@leeway/harness';
import { dotted } from '../terminal/words.js';
import { type Finding, ok, problem, warning } from './finding.js';
import { checkSetup } from './setup-check.js';

const EFFECTS = { 'changes-who-pays': 'changes who pays', 'blocks-usage-reads': 'blocks usage reads' };

async function checkProfile(harness: Harness, profile: Profile): Promise<Finding> {
  const { name } = harness;
  const { label, email, plan, usable, signedOut, reason } = await harness.read(profile);
  const cause = signedOut ? harness.whySignedOut?.(profile) : null;
  if (!usable) return problem(name, `Profile ${label}: ${cause ?? reason ?? 'It cannot be used.'}`, null);
  if (reason) return warning(name, `Profile ${label}: ${reason}`, null);
  return ok(name, dotted(`Profile ${label}`, email, plan));
}

export function versionFinding({ name, oldestVersion, advice }: Harness, version: string): Finding {
  if (version.localeCompare(oldestVersion, 'en', { numeric: true }) >= 0) return ok(name, `Version ${version}`);
  const words = `Version ${version} is older than ${oldestVersion}, the oldest that is known to work.`;
  return warning(name, words, `Run "${advice.install}".`);
}

export async function checkHarness(harness: Harness): Promise<Finding[]> {
  const { name } = harness;
  const [version, { profiles, searched }] = await Promise.all([harness.version(), harness.discover()]);
  const hazards = harness
    .hazards()
    .map(({ variable, effect, passed, fix }) =>
      passed
        ? problem(name, `${variable} is set, and ${EFFECTS[effect]}.`, fix)
        : warning(
            name,
            `${variable} is set, and ${EFFECTS[effect]} when you run ${name} yourself. Leeway leaves it out.`,
            fix,
          ),
    );
  if (version === null) {
    const fix = `Run "${harness.advice.install}", or give its path as programs.${name} in the config.`;
    return [
      (profiles.length > 0 ? problem : warning)(name, 'It is not installed, or does not start.', fix),
      ...hazards,
    ];
  }
  const reads = await Promise.all(profiles.map((profile) => checkProfile(harness, profile)));
  const setups = profiles.flatMap((profile) => checkSetup(harness, profile));
  const none = warning(name, `No profile in ${searched.join(', ')}.`, `Sign in with "${harness.advice.signIn}".`);
  return [versionFinding(harness, version), ...(reads.length > 0 ? reads : [none]), ...setups, ...hazards];
}
