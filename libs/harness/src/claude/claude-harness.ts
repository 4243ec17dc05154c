import type { Outcome } from '@leeway/protocol';
import { CliHarness, modifiedAtMs } from '../cli-harness.js';
import type { Finding } from '../findings.js';
import type {
  Answer,
  Harness,
  HarnessSession,
  HarnessSetup,
  Launch,
  McpHost,
  Profile,
  Question,
  RunInterpreter,
  RunRequest,
} from '../harness.js';
import { onCliFailure } from '../process/vendor-cli.js';
import { answerFrom } from '../run-record.js';
import type { FileChange, Registration } from '../setup/registration.js';
import { Transcripts } from '../transcripts.js';
import { CLAUDE, credentialsFileOf, stateFileOf } from './claude-vendor.js';
import { ClaudeInterpreter } from './interpreter.js';
import { questionArguments, runArguments } from './launch.js';
import { askStatus, readClaudeProfile } from './read-profile.js';
import { claudeSession } from './session.js';
import { claudeChanges } from './setup.js';
import { readState } from './state-file.js';

export class ClaudeHarness extends CliHarness implements Harness {
  private readonly transcripts = new Transcripts('projects');

  constructor(setup: HarnessSetup) {
    super(CLAUDE, setup);
  }

  protected examine(profile: Profile): Promise<Finding> {
    return readClaudeProfile(this.cli, profile);
  }

  protected askWhoIsSignedIn(profile: Profile): Promise<unknown> {
    return askStatus(this.cli, profile);
  }

  /** On macOS the credentials are in the Keychain, so the cached account is watched too. */
  async signInStamp({ folder }: Profile): Promise<string> {
    const state = await readState(stateFileOf(folder, this.cli.home));
    const credentials = await modifiedAtMs(credentialsFileOf(folder));
    return JSON.stringify([credentials, state && [state.oauthAccount, state.hasCompletedOnboarding]]);
  }

  async launch(request: RunRequest): Promise<Launch> {
    const { profile, env } = request;
    await this.freshenSignIn(profile);
    return this.cli.launch({ folder: profile.folder, args: runArguments(request), env });
  }

  interpreter(): RunInterpreter {
    return new ClaudeInterpreter();
  }

  /** Its output already says everything. */
  followUp(_profile: Profile, outcome: Outcome): Promise<Outcome> {
    return Promise.resolve(outcome);
  }

  carryTranscript(sessionId: string, from: Profile, to: Profile): Promise<boolean> {
    return this.transcripts.carry(sessionId, from, to);
  }

  setupChanges(folder: string, registration: Registration | null): FileChange[] {
    return claudeChanges(folder, this.cli.home, registration);
  }

  sessionOf(host: McpHost): HarnessSession | null {
    return claudeSession(host);
  }

  async ask(profile: Profile, question: Question): Promise<Answer> {
    await this.freshenSignIn(profile);
    const { folder } = profile;
    const { deadlineMs, text } = question;
    const call = { folder, args: questionArguments(question), env: { CLAUDE_CODE_MAX_RETRIES: '0' }, deadlineMs };
    return this.cli.run(call, text).then(
      (output) => answerFrom(this.interpreter(), output),
      onCliFailure((reason) => ({ ok: false, reason })),
    );
  }
}
