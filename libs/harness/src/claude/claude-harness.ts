import type { Outcome } from '@leeway/protocol';
import { CliHarness, modifiedAtMs } from '../cli-harness.js';
import { allowedEnvironment } from '../environment.js';
import type { ProfileStatus } from '../profile-status.js';
import type {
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
import type { Call } from '../process/vendor-cli.js';
import type { FileChange, Registration } from '../setup/registration.js';
import { Transcripts } from '../transcripts.js';
import { CLAUDE, credentialsFileOf, stateFileOf } from './claude-vendor.js';
import { ClaudeConversations } from './conversations.js';
import { ClaudeInterpreter } from './interpreter.js';
import { keychainTrouble } from './keychain.js';
import { ACCOUNT_SWITCH, questionArguments, runArguments } from './launch.js';
import { askStatus, readClaudeProfile } from './read-profile.js';
import { claudeSession } from './session.js';
import { claudeChanges } from './setup.js';
import { shareClaudeProfile } from './sharing.js';
import { readState } from './state-file.js';

export class ClaudeHarness extends CliHarness implements Harness {
  readonly conversations = new ClaudeConversations(this.cli);
  private readonly transcripts = new Transcripts('projects');

  constructor(setup: HarnessSetup) {
    super(CLAUDE, setup);
  }

  protected readStatus(profile: Profile): Promise<ProfileStatus> {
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
    const switchesAccounts =
      request.resume !== undefined && (await this.cli.knowsOption(profile.folder, ACCOUNT_SWITCH));
    const args = runArguments(request, { inherited: this.inherited, switchesAccounts });
    return this.cli.launch({ folder: profile.folder, args, env });
  }

  shareDefaultProfile(folder: string): Promise<string[]> {
    return shareClaudeProfile(this.folderFor('default'), folder, this.cli.home);
  }

  interpreter(): RunInterpreter {
    return new ClaudeInterpreter('ANTHROPIC_BASE_URL' in this.inherited);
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

  whySignedOut({ folder }: Profile): string | null {
    return process.platform === 'darwin' ? keychainTrouble(folder) : null;
  }

  sessionOf(host: McpHost): HarnessSession | null {
    return claudeSession(host);
  }

  protected questionCall(_profile: Profile, question: Question): Promise<Pick<Call, 'args' | 'env'>> {
    const args = questionArguments(question, { inherited: this.inherited });
    return Promise.resolve({ args, env: { CLAUDE_CODE_MAX_RETRIES: '0' } });
  }

  private get inherited(): Record<string, string> {
    return allowedEnvironment(this.cli.setup);
  }
}
