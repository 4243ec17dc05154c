import type { Outcome, Reading } from '@leeway/protocol';
import { CliHarness, modifiedAtMs } from '../cli-harness.js';
import type { Finding } from '../findings.js';
import type {
  Answer,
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
import { onCliFailure } from '../process/vendor-cli.js';
import { answerFrom, exitWords } from '../run-record.js';
import type { FileChange, Registration } from '../setup/registration.js';
import { Transcripts } from '../transcripts.js';
import { AppServer } from './app-server.js';
import { authFileOf, CODEX, configFileOf } from './codex-vendor.js';
import { limitFromRefusal, limitFromUsage, withErrorCode } from './follow-up.js';
import { CodexInterpreter } from './interpreter.js';
import { questionArguments, runArguments } from './launch.js';
import { askAccount, readCodexProfile } from './read-profile.js';
import { lastReadingIn, tokensOfLatestTurn } from './rollout.js';
import { hookArguments, trustArguments } from './room-hook.js';
import { codexSession, SANDBOX_META } from './session.js';
import { codexChanges } from './setup.js';

export class CodexHarness extends CliHarness implements Harness {
  readonly mcpCapabilities = [SANDBOX_META];
  private readonly transcripts = new Transcripts('sessions');
  private trustedHook?: { declared: string; trust: string[] };

  constructor(setup: HarnessSetup) {
    super(CODEX, setup);
  }

  protected examine(profile: Profile): Promise<Finding> {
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

  interpreter(): RunInterpreter {
    return new CodexInterpreter();
  }

  async followUp(profile: Profile, first: Outcome): Promise<Outcome> {
    const { sessionId } = first;
    if (!sessionId) return first;
    if (first.resumed && first.tokens) {
      const rollout = await this.transcripts.find(profile, sessionId);
      return { ...first, tokens: rollout ? await tokensOfLatestTurn(rollout, first.tokens) : undefined };
    }
    const outcome =
      first.kind === 'failed' ? await this.askServer(profile, (server) => withErrorCode(server, first), first) : first;
    if (outcome.kind !== 'limit') return outcome;
    const limit =
      limitFromRefusal(await this.readingLeftBy(profile, sessionId)) ??
      (await this.askServer(profile, (server) => limitFromUsage(server, outcome.limit?.model), outcome.limit));
    return { ...outcome, limit };
  }

  async readingLeftBy(profile: Profile, sessionId: string): Promise<Reading | null> {
    const rollout = await this.transcripts.find(profile, sessionId);
    return rollout ? lastReadingIn(rollout) : null;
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

  async ask(profile: Profile, question: Question): Promise<Answer> {
    await this.freshenSignIn(profile);
    const args = await questionArguments(profile, question);
    return this.cli.run({ folder: profile.folder, args, deadlineMs: question.deadlineMs }, question.text).then(
      (output) => answerFrom(this.interpreter(), output),
      onCliFailure((reason) => ({ ok: false, reason })),
    );
  }

  /** Success means stored: the thread takes the message when it is next idle. */
  pushMessage({ folder }: Profile, sessionId: string, text: string): Promise<string | null> {
    return this.cli.run({ folder, args: ['queue', `--thread=${sessionId}`, `--message=${text}`] }).then(
      ({ exit }) => (exit.exitCode === 0 ? null : exitWords(CODEX.title, exit)),
      onCliFailure((reason) => reason),
    );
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
