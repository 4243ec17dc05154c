import type { HarnessName } from '@leeway/protocol';
import {
  type SimulatedCall,
  LOGIN_FILES,
  readJson,
  type SimulatedAccount,
  type SimulatedLogin,
  type Vendor,
} from '@leeway/simulation';
import { homedir } from 'node:os';
import { join } from 'node:path';

const PROFILE_VARIABLES = { claude: 'CLAUDE_CONFIG_DIR', codex: 'CODEX_HOME' } as const;

export function emit(event: object): void {
  console.log(JSON.stringify(event));
}

/** One start of a simulated CLI: its arguments, and the profile that its environment picks. */
export class Invocation {
  readonly profileFolder: string;

  constructor(
    readonly vendor: Vendor,
    readonly harness: HarnessName,
    readonly args: string[],
  ) {
    this.profileFolder = process.env[PROFILE_VARIABLES[harness]] ?? join(homedir(), `.${harness}`);
  }

  has(word: string): boolean {
    return this.args.includes(word);
  }

  /** The argument after the first of these that is present. */
  value(...flags: string[]): string | null {
    const words = this.args.flatMap((word) => /^(--[^=]+)=(.*)$/s.exec(word)?.slice(1) ?? word);
    const index = words.findIndex((word) => flags.includes(word));
    return index < 0 ? null : (words[index + 1] ?? null);
  }

  /** As it stands now. Null when signed out. */
  account(): SimulatedAccount | null {
    const login = readJson(join(this.profileFolder, LOGIN_FILES[this.harness])) as SimulatedLogin | null;
    const account = login?.simulatedAccount ? this.vendor.account(login.simulatedAccount) : null;
    return account?.fault === 'signed-out' ? null : account;
  }

  record(kind: SimulatedCall['kind'], text = ''): void {
    const { env, pid } = process;
    this.vendor.record({
      kind,
      account: this.account()?.name ?? null,
      text,
      args: this.args,
      env,
      cwd: process.cwd(),
      pid,
    });
  }
}
