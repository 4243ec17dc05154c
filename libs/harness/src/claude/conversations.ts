import { cp, readdir, readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { isAlive } from '@leeway/home/processes';
import type { Permission } from '@leeway/protocol';
import { z } from 'zod';
import type { Conversation, Conversations, TerminalRequest } from '../conversations/conversations.js';
import { copyTranscript } from '../conversations/copy.js';
import { type Copy, newestCopies } from '../conversations/files.js';
import { permissionAmong } from '../conversations/permission.js';
import type { Launch, Profile } from '../harness.js';
import type { VendorCli } from '../process/vendor-cli.js';
import { readIfThere } from '../setup/registration.js';
import { parseJson } from '../text.js';
import { stateFileOf } from './claude-vendor.js';
import { claudeWords, parseClaudeLine } from './command-line.js';
import { ACCOUNT_SWITCH } from './launch.js';
import { serverEntry } from './setup.js';
import { writeTerminalSettings } from './terminal-settings.js';
import { describe, lastTurn, remarks } from './transcript.js';
import { carryTrust } from './trust.js';

/** A longer name for a project's folder is cut here, and ends in a hash. */
const SLUG_CHARACTERS = 200;

/** Each running Claude Code keeps one of these in the profile's `sessions`. */
const processSchema = z.object({ pid: z.number(), sessionId: z.string() });

const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

async function copiesIn(profile: Profile, cwd: string | undefined): Promise<Copy[]> {
  const root = join(profile.folder, 'projects');
  const slug = cwd?.replace(/[^a-zA-Z0-9]/g, '-').slice(0, SLUG_CHARACTERS);
  const projects = (await namesIn(root)).filter((name) => !slug || name.slice(0, SLUG_CHARACTERS) === slug);
  const copies = projects.map(async (project) =>
    (await namesIn(join(root, project))).map((name) => ({ profile, file: join(root, project, name) })),
  );
  return (await Promise.all(copies)).flat();
}

function argumentsOf({ line, resume, verbatim }: TerminalRequest, switchesAccounts: boolean): string[] {
  if (verbatim) return verbatim;
  const resuming = resume ? ['--resume', resume.conversation.id, ...(resume.fork ? ['--fork-session'] : [])] : [];
  const switching = switchesAccounts ? [ACCOUNT_SWITCH] : [];
  return [...line.options, ...line.onceOnly, ...resuming, ...switching, ...(line.prompt ? ['--', line.prompt] : [])];
}

export class ClaudeConversations implements Conversations {
  readonly goesOnAtReset = true;
  readonly resumeWord = '--resume';
  readonly parse = parseClaudeLine;
  readonly lastTurn = lastTurn;
  readonly remarks = remarks;

  constructor(private readonly cli: VendorCli) {}

  async *list(profiles: readonly Profile[], only: { id?: string; cwd?: string }): AsyncGenerator<Conversation> {
    const copies = await Promise.all(profiles.map((profile) => copiesIn(profile, only.cwd)));
    yield* newestCopies(copies.flat(), only, ({ file }) => describe(file));
  }

  async isOpen({ folder }: Profile, id: string): Promise<boolean> {
    const files = (await namesIn(join(folder, 'sessions'))).filter((name) => name.endsWith('.json'));
    const texts = await Promise.all(
      files.map((name) => readFile(join(folder, 'sessions', name), 'utf8').catch(() => '')),
    );
    return texts
      .map((text) => parseJson(text, processSchema))
      .some((each) => each?.sessionId === id && isAlive(each.pid));
  }

  async carry({ id, file, cwd, profile: from }: Conversation, to: Profile): Promise<void> {
    const path = relative(from.folder, file);
    await copyTranscript(file, join(to.folder, path));
    // Subagents' transcripts, checkpoints, the task list and trust: it resumes without any of them.
    const extras = [path.replace(/\.jsonl$/, ''), join('file-history', id), join('tasks', id)];
    await Promise.allSettled([
      ...extras.map((extra) => cp(join(from.folder, extra), join(to.folder, extra), { recursive: true })),
      carryTrust(cwd, this.stateFile(from), this.stateFile(to)),
    ]);
  }

  permissionSetUp(profile: Profile): Permission | undefined {
    const state = parseJson(readIfThere(this.stateFile(profile)).trim(), z.object({ mcpServers: z.unknown() }));
    return permissionAmong(state?.mcpServers);
  }

  async launch(request: TerminalRequest): Promise<Launch> {
    const { profile, line, resume } = request;
    const launch = this.cli.interactive(profile.folder);
    const resumesScript = resume !== undefined && line.kind === 'script';
    const args = argumentsOf(request, resumesScript && (await this.cli.knowsOption(profile.folder, ACCOUNT_SWITCH)));
    if (line.kind === 'command') return { ...launch, args };
    const given = claudeWords(args).find('--settings');
    const servers = JSON.stringify({ mcpServers: { leeway: serverEntry(request.registration) } });
    // In this order, since `--mcp-config` would take a prompt for one more of its values.
    const ours = ['--mcp-config', servers, '--settings', await writeTerminalSettings(request, given?.value)];
    const theirs = given ? args.toSpliced(args.lastIndexOf(given.words[0] ?? ''), given.words.length) : args;
    return { ...launch, args: [...ours, ...theirs] };
  }

  private stateFile({ folder }: Profile): string {
    return stateFileOf(folder, this.cli.home);
  }
}
