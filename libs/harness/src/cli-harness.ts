import { stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { type HarnessName, MINUTE_MS, type Outcome, type ProfileReport, SECOND_MS } from '@leeway/protocol';
import pLimit, { type LimitFunction } from 'p-limit';
import { defaultFolder, discover, isProfile } from './discovery.js';
import { environmentHazards } from './environment.js';
import type {
  Answer,
  Discovery,
  EnvironmentHazard,
  Harness,
  HarnessSetup,
  Launch,
  Profile,
  Question,
  RunInterpreter,
} from './harness.js';
import { type Call, onCliFailure, VendorCli } from './process/vendor-cli.js';
import { type ProfileStatus, reportOf, unusable } from './profile-status.js';
import type { CliFacts } from './cli-facts.js';

/** A CLI can take 400 MB to answer. */
const READS_AT_ONCE = 3;
/** A read that takes longer gives up its place, so that hung ones hold back no others. */
const PLACE_HELD_MS = 5 * SECOND_MS;
/** A CLI refreshes its token some minutes early, so one that has just run leaves it good for this long. */
const SIGN_IN_FRESH_MS = MINUTE_MS;
/** The deadline outlasts Codex's retries when it has no network. */
const PROBE: Question = { instructions: 'Answer with the word ok.', text: 'ok?', deadlineMs: 90 * SECOND_MS };

/** The part of a `Harness` that follows from its `CliFacts` alone. */
export abstract class CliHarness {
  readonly name: HarnessName;
  readonly folderVariable: string;
  readonly advice: Harness['advice'];
  readonly oldestVersion: string;
  protected readonly cli: VendorCli;
  private readonly places = pLimit(READS_AT_ONCE);
  private readonly turns = new Map<string, LimitFunction>();
  private readonly lastTurnAtMs = new Map<string, number>();

  constructor(
    private readonly vendor: CliFacts,
    private readonly setup: HarnessSetup,
  ) {
    this.name = vendor.name;
    this.folderVariable = vendor.folderVariable;
    this.advice = {
      install: `npm install -g ${vendor.npmPackage}`,
      signIn: `${vendor.name} ${vendor.signInArguments}`,
    };
    this.oldestVersion = vendor.oldestVersion;
    this.cli = new VendorCli(vendor, setup);
  }

  protected abstract readStatus(profile: Profile): Promise<ProfileStatus>;
  /** The least that makes the CLI refresh an expired token. */
  protected abstract askWhoIsSignedIn(profile: Profile): Promise<unknown>;
  /** Starts the CLI with no tools, hooks or transcript. */
  protected abstract questionCall(profile: Profile, question: Question): Promise<Pick<Call, 'args' | 'env'>>;
  abstract interpreter(): RunInterpreter;

  discover(): Promise<Discovery> {
    return discover(this.vendor, this.setup);
  }

  folderInUse(env: NodeJS.ProcessEnv): string {
    return env[this.vendor.folderVariable] || defaultFolder(this.vendor, this.cli.home);
  }

  async read(profile: Profile): Promise<ProfileReport> {
    const status = isProfile(this.vendor, profile.folder, this.cli.home)
      ? await this.inTurn(profile, () => this.readWhenThereIsRoom(profile)).catch(onCliFailure(unusable))
      : unusable(`${profile.folder} holds no ${this.vendor.title} profile. Sign in there, or stop listing it.`);
    return reportOf(profile, status);
  }

  ask(profile: Profile, question: Question): Promise<Answer> {
    return this.runQuestion(profile, question).then(
      ({ kind, reason, result, tokens }): Answer =>
        kind === 'done' && result
          ? { ok: true, text: result, tokens }
          : { ok: false, reason: reason ?? 'The answer was empty.' },
      onCliFailure((reason) => ({ ok: false, reason })),
    );
  }

  probe(profile: Profile, model: Question['model']): Promise<Outcome | null> {
    return this.runQuestion(profile, { ...PROBE, model }).catch(onCliFailure(() => null));
  }

  interactive(folder: string, sessionId?: string): Launch {
    return this.cli.interactive(folder, sessionId);
  }

  folderFor(label: string): string {
    const standard = defaultFolder(this.vendor, this.cli.home);
    return label === 'default' ? standard : `${standard}-${label}`;
  }

  signIn(folder: string): Launch {
    return { ...this.cli.interactive(folder), args: this.vendor.signInArguments.split(' ') };
  }

  installed(): Promise<boolean> {
    return this.cli.installed();
  }

  version(): Promise<string | null> {
    return this.cli.run({ folder: defaultFolder(this.vendor, this.cli.home), args: ['--version'] }).then(
      // The last, because a version manager's wrapper may print its own first.
      ({ lines }) => lines.flatMap((line) => /\d+\.\d+\.\d+\S*/.exec(line)?.[0] ?? []).at(-1) ?? null,
      onCliFailure(() => null),
    );
  }

  hazards(): EnvironmentHazard[] {
    return environmentHazards(this.vendor, this.setup);
  }

  /** Two CLIs that start together on an expired token both refresh it, and one is then signed out. */
  protected inTurn<Result>({ folder }: Profile, work: () => Promise<Result>): Promise<Result> {
    return this.turnsOn(folder)(() => work().finally(() => this.lastTurnAtMs.set(folder, Date.now())));
  }

  /** Before a CLI that cannot take turns, such as a task's: one short run refreshes the token for all of them. */
  protected async freshenSignIn(profile: Profile): Promise<void> {
    const { folder } = profile;
    const isFresh = (): boolean => Math.abs(Date.now() - (this.lastTurnAtMs.get(folder) ?? 0)) < SIGN_IN_FRESH_MS;
    if (isFresh()) return;
    await this.turnsOn(folder)(async () => {
      if (isFresh()) return;
      // If the CLI cannot answer, the run that follows says why.
      await this.askWhoIsSignedIn(profile).catch(onCliFailure(() => null));
      this.lastTurnAtMs.set(folder, Date.now());
    });
  }

  private async runQuestion(profile: Profile, question: Question): Promise<Outcome> {
    await this.freshenSignIn(profile);
    const { text, deadlineMs } = question;
    const call = { ...(await this.questionCall(profile, question)), folder: profile.folder, deadlineMs };
    const { lines, exit } = await this.cli.run(call, text);
    const interpreter = this.interpreter();
    for (const line of lines) interpreter.read(line);
    return interpreter.outcome(exit);
  }

  private turnsOn(folder: string): LimitFunction {
    const turns = this.turns.get(folder) ?? pLimit(1);
    this.turns.set(folder, turns);
    return turns;
  }

  private async readWhenThereIsRoom(profile: Profile): Promise<ProfileStatus> {
    const { status } = await this.places(async () => {
      const status = this.readStatus(profile);
      await Promise.race([status, sleep(PLACE_HELD_MS, null, { ref: false })]);
      return { status };
    });
    return status;
  }
}

export function modifiedAtMs(file: string): Promise<number | null> {
  return stat(file).then(
    ({ mtimeMs }) => mtimeMs,
    () => null,
  );
}
