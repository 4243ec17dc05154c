import type { Harness } from '@leeway/harness';
import type { ProfileReport } from '@leeway/protocol';
import { dotted } from '../terminal/words.js';
import { type Finding, ok, problem, warning } from './finding.js';

const ADVICE = {
  claude: { install: 'npm install -g @anthropic-ai/claude-code', signIn: 'claude' },
  codex: { install: 'npm install -g @openai/codex', signIn: 'codex login' },
};

const EFFECTS = { 'changes-who-pays': 'changes who pays', 'blocks-usage-reads': 'blocks usage reads' };

function profileFinding(report: ProfileReport): Finding {
  const { harness, label, email, plan, usable, reason } = report;
  if (!usable) return problem(harness, `Profile ${label}: ${reason ?? 'It cannot be used.'}`, null);
  if (reason) return warning(harness, `Profile ${label}: ${reason}`, null);
  return ok(harness, dotted(`Profile ${label}`, email, plan));
}

function versionFinding({ name, oldestVersion }: Harness, version: string): Finding {
  if (version.localeCompare(oldestVersion, 'en', { numeric: true }) >= 0) return ok(name, `Version ${version}`);
  const words = `Version ${version} is older than ${oldestVersion}, the oldest that is known to work.`;
  return warning(name, words, `Run "${ADVICE[name].install}".`);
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
    const fix = `Run "${ADVICE[name].install}", or give its path as programs.${name} in the config.`;
    return [
      (profiles.length > 0 ? problem : warning)(name, 'It is not installed, or does not start.', fix),
      ...hazards,
    ];
  }
  const reads = await Promise.all(profiles.map((profile) => harness.read(profile)));
  const none = warning(name, `No profile in ${searched.join(', ')}.`, `Sign in with "${ADVICE[name].signIn}".`);
  return [versionFinding(harness, version), ...(reads.length > 0 ? reads.map(profileFinding) : [none]), ...hazards];
}
