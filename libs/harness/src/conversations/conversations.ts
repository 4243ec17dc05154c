import type { Outcome, Permission, Reading } from '@leeway/protocol';
import type { Launch, Profile } from '../harness.js';
import type { Registration } from '../setup/registration.js';

/** A hook of each launched session writes to the file that this variable names. See `conversationNoted`. */
export const NOTE_VARIABLE = 'LEEWAY_SESSION_NOTE';

/** One profile's copy of a conversation. */
export interface Conversation {
  id: string;
  profile: Profile;
  file: string;
  /** Where it works. */
  cwd: string;
  /** Its name, or how it began. */
  title: string;
  /** A script or a task started it. */
  headless: boolean;
  updatedAtMs: number;
}

/** The arguments that a person gave a harness, taken apart. */
export interface CommandLine {
  /** A `command`, such as `login`, holds no conversation. */
  kind: 'terminal' | 'script' | 'command';
  resume?: ResumeWish;
  model?: string;
  cwd?: string;
  /** These hold for as long as the conversation goes on. */
  options: string[];
  /** These belong with the first prompt. */
  onceOnly: string[];
  prompt?: string;
}

export interface ResumeWish {
  /** An id, a name or a search term. */
  text?: string;
  latest: boolean;
  /** Into a new conversation, which leaves the old one free. */
  fork: boolean;
  anyFolder: boolean;
}

/** How a conversation's latest turn stands. `refused` is a request that the vendor will not take as it is. */
export type ConversationTurn = { atMs: number } & (
  | { state: 'under-way' | 'answered' | 'failed' }
  | { state: 'refused'; reason: string }
  | { state: 'limit'; reason: string; limit: NonNullable<Outcome['limit']>; reading: Reading | null }
);

export interface Remark {
  by: 'user' | 'assistant';
  text: string;
}

export interface TerminalRequest {
  profile: Profile;
  cwd: string;
  line: CommandLine;
  /** With none, it starts a new conversation. */
  resume?: { conversation: Conversation; fork: boolean };
  /** Passed as they are, in place of `line`'s parts. */
  verbatim?: string[];
  /** A folder that the prompt tells it to read. */
  readable?: string;
  registration: Registration;
  /** Somewhere private for files that the harness is pointed at. */
  scratchFolder: string;
}

/** What Leeway knows of the conversations that a person holds with a harness in a terminal. */
export interface Conversations {
  /** Left open at a limit, a session takes up its work again when the limit lifts. */
  readonly goesOnAtReset: boolean;
  /** What goes before an id on the command line. */
  readonly resumeWord: string;
  parse(args: readonly string[]): CommandLine;
  /** The newest copy of each, latest first. */
  list(profiles: readonly Profile[], only: { id?: string; cwd?: string }): AsyncGenerator<Conversation>;
  lastTurn(file: string): Promise<ConversationTurn | null>;
  /** What was said, without tools or reasoning. */
  remarks(file: string): AsyncGenerator<Remark>;
  /** Whether a process has it open in this profile. */
  isOpen(profile: Profile, id: string): Promise<boolean>;
  /** Lets `to` resume it. The copy that it is taken from is only read. */
  carry(conversation: Conversation, to: Profile): Promise<void>;
  /** The most that workers may do, if `leeway setup` was told that for this profile. */
  permissionSetUp(profile: Profile): Permission | undefined;
  /** With Leeway's tools and wakes, whatever the profile has been set up with. */
  launch(request: TerminalRequest): Promise<Launch>;
}
