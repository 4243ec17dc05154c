import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Burn, type SimulatedAccount, windowAt } from './account.js';
import type { Handiwork } from './handiwork.js';
import { appendJsonLine, readJson, readJsonLines, writeJson } from './json-files.js';

/** Something that a simulated CLI was asked to do. */
export interface SimulatedCall {
  kind: 'usage' | 'run' | 'question' | 'interactive' | 'queue';
  account: string | null;
  /** The prompt, question or queued message. */
  text: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  cwd: string;
  pid: number;
}

export interface VendorSettings {
  /** How long a run takes when its script does not say. */
  runSeconds: number;
  /** The answer to every question, in place of the simulator's own. */
  answer?: string;
  /** The turns of each piece of work that a script may name. */
  handiwork?: Record<string, Handiwork[]>;
}

/** The vendors' side of a simulation: accounts and their quota, in one folder that every machine shares. */
export class Vendor {
  constructor(readonly folder: string) {}

  get exists(): boolean {
    return existsSync(this.folder);
  }

  get settings(): VendorSettings {
    return (readJson(this.file('settings.json')) as VendorSettings | null) ?? { runSeconds: 0 };
  }

  set settings(settings: VendorSettings) {
    writeJson(this.file('settings.json'), settings);
  }

  add(account: Pick<SimulatedAccount, 'name' | 'harness' | 'plan' | 'windows'> & Partial<SimulatedAccount>): void {
    writeJson(this.file(`${account.name}.account.json`), { fault: null, ...account, setAtMs: Date.now() });
  }

  /** With its windows as they stand now. */
  account(name: string): SimulatedAccount {
    const account = readJson(this.file(`${name}.account.json`)) as SimulatedAccount | null;
    if (!account) throw new Error(`There is no simulated account called ${name}.`);
    const burns = readJsonLines(this.file(`${name}.burns.jsonl`)) as Burn[];
    const windows = account.windows.map((window) => windowAt(window, account.setAtMs, burns, Date.now()));
    return { ...account, windows };
  }

  change(name: string, change: Partial<Pick<SimulatedAccount, 'windows' | 'fault' | 'plan'>>): void {
    this.add({ ...this.account(name), ...change });
  }

  /** Fills the account's first window, which also cuts off whatever runs on it. */
  useUp(name: string): void {
    const windows = this.account(name).windows.map((window, index) =>
      index === 0 ? { ...window, usedPercent: 100 } : window,
    );
    this.change(name, { windows });
  }

  burn(name: string, percent: number, model: string | null): void {
    appendJsonLine(this.file(`${name}.burns.jsonl`), { atMs: Date.now(), percent, model } satisfies Burn);
  }

  openGate(gate: string): void {
    writeJson(this.file(`${encodeURIComponent(gate)}.gate`), true);
  }

  isOpen(gate: string): boolean {
    return existsSync(this.file(`${encodeURIComponent(gate)}.gate`));
  }

  record(call: SimulatedCall): void {
    appendJsonLine(this.file('calls.jsonl'), call);
  }

  /** Oldest first. */
  calls(kind: SimulatedCall['kind']): SimulatedCall[] {
    return (readJsonLines(this.file('calls.jsonl')) as SimulatedCall[]).filter((call) => call.kind === kind);
  }

  private file(name: string): string {
    return join(this.folder, name);
  }
}
