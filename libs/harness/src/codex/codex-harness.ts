import type { Outcome, Reading } from '@leeway/protocol';
import { CliHarness, modifiedAtMs } from '../cli-harness.js';
import type { ProfileStatus } from '../profile-status.js';
import type {
  CallMeta,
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
import { type Call, onCliFailure } from '../process/vendor-cli.js';
import { exitWords } from '../run-record.js';
import type { FileChange, Registration } from '../setup/registration.js';
import { Transcripts } from '../transcripts.js';
import { AppServer } from './app-server.js';
import { authFileOf, CODEX, configFileOf } from './codex-vendor.js';
import { CodexConversations } from './conversations.js';
import { limitFromRefusal, limitFromUsage, logOfUnprinted, withDenials, withErrorCode } from './follow-up.js';
import { CodexInterpreter } from './interpreter.js';
import { questionArguments, runArguments } from './launch.js';
import { askAccount, readCodexProfile } from './read-profile.js';
import { type LatestTurn, latestTurnIn } from './rollout.js';
import { hookArguments, trustArguments } from './room-hook.js';
import { codexSession, SANDBOX_META } from './session.js';
import { codexChanges } from './setup.js';
import { shareCodexProfile } from './sharing.js';

export class CodexHarness extends CliHarness implements Harness {
  readonly mcpCapabilities = [SANDBOX_META];
  readonly conversations = new CodexConversations(this.cli, this.trusted.bind(this), this.pushMessage.bind(this));
  private readonly transcripts = new Transcripts('sessions');
  private trustedHook?: { declared: string; trust: string[] };

  constructor(setup: HarnessSetup) {
    super(CODEX, setup);
  }

  protected readStatus(profile: Profile): Promise<ProfileStatus> {
    return readCodexProfile(this.cli, profile);
  }

  protected askWhoIsSignedIn(profile: Profile): Promise<unknown> {
    return AppServer.use(this.cli, profile, askAccount);
  }

  async signInStamp({ folder }: Profile): Promise<string> {
    return JSON.stringify(await Promise.all([authFileOf(folder), configFileOf(folder)].map(modifiedAtMs)));
  }

  async launch(request: RunRequest): Promise<Launch> {
    const { profile, roomHook, env } = request;
    const hook = roomHook ? await this.trusted(profile, hookArguments(roomHook)) : [];
    await this.freshenSignIn(profile);
    return this.cli.launch({ folder: profile.folder, args: runArguments(request, hook), env });
  }

  shareDefaultProfile(folder: string): Promise<string[]> {
    return shareCodexProfile(this.folderFor('default'), folder);
  }

  interpreter(): RunInterpreter {
    return new CodexInterpreter();
  }

  async followUp(profile: Profile, printed: Outcome): Promise<Outcome> {
    const { sessionId, resumed } = printed;
    if (!sessionId) return printed;
    const turn = await this.latestTurn(profile, sessionId);
    // It prints no count for a turn that fails, and the whole thread's for one that is resumed.
    const tokens = resumed ? turn.tokens : (printed.tokens ?? turn.tokens);
    const first = withDenials({ ...printed, tokens }, turn.failedCommands);
    const outcome =
      first.kind === 'failed' ? await this.askServer(profile, (server) => withErrorCode(server, first), first) : first;
    if (outcome.kind !== 'limit') return outcome;
    const limit =
      limitFromRefusal(turn.reading) ??
      (await this.askServer(profile, (server) => limitFromUsage(server, outcome.limit?.model), outcome.limit));
    return { ...outcome, limit };
  }

  async readingLeftBy(profile: Profile, sessionId: string): Promise<Reading | null> {
    return (await this.latestTurn(profile, sessionId)).reading;
  }

  async logLeftBy(profile: Profile, sessionId: string): Promise<string> {
    return logOfUnprinted((await this.latestTurn(profile, sessionId)).failedCommands);
  }

  carryTranscript(sessionId: string, from: Profile, to: Profile): Promise<boolean> {
    return this.transcripts.carry(sessionId, from, to);
  }

  setupChanges(folder: string, registration: Registration | null): FileChange[] {
    return codexChanges(folder, registration);
  }

  sessionOf(host: McpHost, meta: CallMeta): HarnessSession | null {
    return codexSession(host, meta);
  }

  /** Success means stored: the thread takes the message when it is next idle. */
  pushMessage({ folder }: Profile, sessionId: string, text: string): Promise<string | null> {
    return this.cli.run({ folder, args: ['queue', `--thread=${sessionId}`, `--message=${text}`] }).then(
      ({ exit }) => (exit.exitCode === 0 ? null : exitWords(CODEX.title, exit)),
      onCliFailure((reason) => reason),
    );
  }

  protected async questionCall(profile: Profile, question: Question): Promise<Pick<Call, 'args'>> {
    return { args: await questionArguments(profile, question) };
  }

  private async latestTurn(profile: Profile, sessionId: string): Promise<LatestTurn> {
    return latestTurnIn(await this.transcripts.find(profile, sessionId));
  }

  /** A Codex that cannot list its hooks runs without ours. */
  private async trusted(profile: Profile, declaration: string[]): Promise<string[]> {
    const declared = declaration.join(' ');
    const trust =
      this.trustedHook?.declared === declared
        ? this.trustedHook.trust
        : await this.askServer({ ...profile, args: declaration }, trustArguments, []);
    if (trust.length === 0) return [];
    this.trustedHook = { declared, trust };
    return [...declaration, ...trust];
  }

  private askServer<Result>(
    profile: Profile & { args?: string[] },
    talk: (server: AppServer) => Promise<Result>,
    otherwise: Result,
  ): Promise<Result> {
    return this.inTurn(profile, () => AppServer.use(this.cli, profile, talk)).catch(onCliFailure(() => otherwise));
  }
}
