import { homedir } from 'node:os';
import type { EnvironmentHazard, HarnessSetup } from './harness.js';
import type { CliFacts } from './cli-facts.js';

type EnvironmentSetup = Pick<HarnessSetup, 'env' | 'passEnv'>;

const SYSTEM = ['PATH', 'HOME', 'USER', 'LOGNAME', 'SHELL', 'TERM', 'TZ', 'TMPDIR', 'CLAUDE_CODE_TMPDIR', 'LANG'];
const SYSTEM_FAMILIES = /^(LC|XDG)_/;
const KEYRING = ['DBUS_SESSION_BUS_ADDRESS'];
const PROXIES = ['HTTPS_PROXY', 'HTTP_PROXY', 'ALL_PROXY', 'NO_PROXY'].flatMap((name) => [name, name.toLowerCase()]);
const CERTIFICATES = ['NODE_EXTRA_CA_CERTS', 'CODEX_CA_CERTIFICATE', 'SSL_CERT_FILE', 'SSL_CERT_DIR'];
const PRIVACY = [
  'DO_NOT_TRACK',
  'DISABLE_TELEMETRY',
  'DISABLE_ERROR_REPORTING',
  'DISABLE_AUTOUPDATER',
  'CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC',
];
const ALLOWED = new Set([...SYSTEM, ...KEYRING, ...PROXIES, ...CERTIFICATES, ...PRIVACY]);

/** Not even `passEnv` lets these through. */
const LEEWAY_SECRETS = new Set(['LEEWAY_TOKEN', 'LEEWAY_OWNER_TOKEN', 'LEEWAY_DATABASE_URL', 'LEEWAY_REDIS_URL']);

export function homeOf(env: NodeJS.ProcessEnv): string {
  return env.HOME || homedir();
}

/** What a child that runs unattended may see. */
export function allowedEnvironment({ env, passEnv = [] }: EnvironmentSetup): Record<string, string> {
  return pick(env, (name) => ALLOWED.has(name) || SYSTEM_FAMILIES.test(name) || passEnv.includes(name));
}

/** What a child in a person's own terminal may see. */
export function terminalEnvironment(vendor: CliFacts, { env, passEnv = [] }: EnvironmentSetup): Record<string, string> {
  return pick(env, (name) => !vendor.payerVariables.includes(name) || passEnv.includes(name));
}

export function environmentHazards(vendor: CliFacts, setup: EnvironmentSetup): EnvironmentHazard[] {
  const allowed = allowedEnvironment(setup);
  const isSet = (variable: string): boolean => Boolean(setup.env[variable]);
  const payers = vendor.payerVariables.filter(isSet).map((variable): EnvironmentHazard => {
    const passed = variable in allowed;
    const fix = passed
      ? `Remove ${variable} from passEnv, unless you mean ${vendor.title} to use it instead of the account.`
      : `Leeway withholds it. Unset ${variable} if ${vendor.title} should use the account when you start it yourself.`;
    return { variable, effect: 'changes-who-pays', passed, fix };
  });
  const blockers = vendor.usageBlockingVariables.filter(isSet).map((variable): EnvironmentHazard => ({
    variable,
    effect: 'blocks-usage-reads',
    passed: variable in allowed,
    fix: `Unset ${variable}. DISABLE_TELEMETRY and DISABLE_ERROR_REPORTING do not block usage reads.`,
  }));
  return [...payers, ...blockers];
}

function pick(env: NodeJS.ProcessEnv, wanted: (name: string) => boolean): Record<string, string> {
  const entries = Object.entries(env).filter(
    (entry): entry is [string, string] => entry[1] !== undefined && wanted(entry[0]) && !LEEWAY_SECRETS.has(entry[0]),
  );
  return Object.fromEntries(entries);
}
