import { readdir } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { isHeld } from '@leeway/home/lock';
import type { Permission } from '@leeway/protocol';
import { parse as parseToml, stringify, type TomlTable } from 'smol-toml';
import writeFileAtomic from 'write-file-atomic';
import type { Conversation, Conversations, TerminalRequest } from '../conversations/conversations.js';
import { copyTranscript } from '../conversations/copy.js';
import { type Copy, newestCopies } from '../conversations/files.js';
import { NOTE_HOOK } from '../conversations/note.js';
import { permissionAmong } from '../conversations/permission.js';
import type { Harness, Launch, Profile } from '../harness.js';
import type { VendorCli } from '../process/vendor-cli.js';
import { readIfThere } from '../setup/registration.js';
import { configFileOf } from './codex-vendor.js';
import { parseCodexLine } from './command-line.js';
import { overrides } from './overrides.js';
import { serverEntry } from './setup.js';
import { describe, lastTurn, remarks } from './transcript.js';

/** In the shared daemon a thread would outlive its terminal, and could then run twice. */
const NO_DAEMON = '--no-daemon';

async function copiesIn(profile: Profile): Promise<Copy[]> {
  const root = join(profile.folder, 'sessions');
  const paths = await readdir(root, { recursive: true }).catch(() => []);
  return paths.map((path) => ({ profile, file: join(root, path) }));
}

function configOf({ folder }: Profile): Record<string, unknown> {
  try {
    return parseToml(readIfThere(configFileOf(folder)).trimStart());
  } catch {
    // Codex is about to say what is wrong with it.
    return {};
  }
}

/** The owner has answered for this folder once. Asked again, a session that moved by itself would stand still. */
async function carryTrust({ profile: from, cwd }: Conversation, to: Profile): Promise<void> {
  const projectsOf = (profile: Profile): TomlTable => (configOf(profile).projects ?? {}) as TomlTable;
  const known = projectsOf(to);
  const answered = Object.entries(projectsOf(from)).filter(
    ([folder]) => `${cwd}/`.startsWith(`${folder}/`) && !(folder in known),
  );
  if (answered.length === 0) return;
  // Codex's terminal takes trust from this file alone, and not from `-c`.
  const file = configFileOf(to.folder);
  const text = `${readIfThere(file)}\n${stringify({ projects: Object.fromEntries(answered) })}\n`;
  parseToml(text.trimStart());
  await writeFileAtomic(file, text);
}

function argumentsOf({ line, resume, verbatim }: TerminalRequest): string[] {
  if (verbatim) return verbatim;
  const verb = resume ? [resume.fork ? 'fork' : 'resume', resume.conversation.id] : [];
  return [...verb, ...line.options, ...line.onceOnly, ...(line.prompt ? ['--', line.prompt] : [])];
}

export class CodexConversations implements Conversations {
  readonly goesOnAtReset = false;
  readonly resumeWord = 'resume';
  readonly parse = parseCodexLine;
  readonly lastTurn = lastTurn;
  readonly remarks = remarks;

  constructor(
    private readonly cli: VendorCli,
    /** A hook's declaration with what makes Codex trust it, or nothing if it cannot. */
    private readonly trusted: (profile: Profile, declaration: string[]) => Promise<string[]>,
    private readonly push: NonNullable<Harness['pushMessage']>,
  ) {}

  async *list(profiles: readonly Profile[], only: { id?: string; cwd?: string }): AsyncGenerator<Conversation> {
    const copies = await Promise.all(profiles.map(copiesIn));
    yield* newestCopies(copies.flat(), only, (copy) => describe(copy, only.cwd));
  }

  isOpen({ folder }: Profile, id: string): Promise<boolean> {
    return isHeld(join(folder, 'thread-writer-locks', `${id}.lock`));
  }

  async carry(conversation: Conversation, to: Profile): Promise<void> {
    const { file, profile: from } = conversation;
    await copyTranscript(file, join(to.folder, relative(from.folder, file)));
    // A config that cannot take one more table is left as it is, and Codex then asks.
    await carryTrust(conversation, to).catch(() => undefined);
  }

  permissionSetUp(profile: Profile): Permission | undefined {
    return permissionAmong(configOf(profile).mcp_servers);
  }

  async launch(request: TerminalRequest): Promise<Launch> {
    const { profile, line, registration } = request;
    const launch = this.cli.interactive(profile.folder);
    const args = argumentsOf(
      (await this.queuesPrompt(request)) ? { ...request, line: { ...line, prompt: undefined } } : request,
    );
    if (line.kind === 'command') return { ...launch, args };
    const [hook, daemon] = await Promise.all([
      this.trusted(
        profile,
        overrides({ 'hooks.SessionStart': [{ hooks: [{ type: 'command', command: NOTE_HOOK }] }] }),
      ),
      line.kind === 'terminal' && !args.includes(NO_DAEMON) ? this.withoutDaemon(profile) : [],
    ]);
    const server = overrides({ 'mcp_servers.leeway': serverEntry(profile.folder, registration) });
    return { ...launch, args: [...daemon, ...server, ...hook, ...args] };
  }

  /**
   * Resumed after a limit, Codex's terminal holds its prompt until it has read the limits again, and now and then
   * for good. The thread's own queue is not held. That takes text alone.
   */
  private async queuesPrompt({ profile, line, resume }: TerminalRequest): Promise<boolean> {
    if (!resume || resume.fork || line.kind !== 'terminal' || !line.prompt || line.onceOnly.length > 0) return false;
    const { id, file } = resume.conversation;
    return (await lastTurn(file))?.state === 'limit' && (await this.push(profile, id, line.prompt)) === null;
  }

  /** An older Codex has no daemon, and refuses the option. */
  private async withoutDaemon({ folder }: Profile): Promise<string[]> {
    return (await this.cli.knowsOption(folder, NO_DAEMON)) ? [NO_DAEMON] : [];
  }
}
