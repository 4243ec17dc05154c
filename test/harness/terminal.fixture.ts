import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellLine } from '@leeway/home/shell-line';
import { eventually } from '../support/eventually.js';
import { LEEWAY } from '../support/fleet-process.js';
import { scratchFolder } from '../support/scratch.js';

/** A shell in a real terminal, which tmux plays. */
export class Terminal {
  private readonly socket = join(scratchFolder(), 'tmux');
  private commands = 0;

  constructor(
    private readonly env: object,
    cwd: string,
  ) {
    this.tmux('-f', '/dev/null', 'new-session', '-d', '-x', '140', '-y', '50', '-c', cwd, 'sh');
  }

  get screen(): string {
    return this.tmux('capture-pane', '-p', '-J');
  }

  leeway(...args: string[]): void {
    this.run(process.execPath, LEEWAY, ...args);
  }

  /** The shell prints the line settings before and after it, as checksums, and then its exit status. */
  run(...command: string[]): void {
    const line = shellLine(command);
    const ended = `echo "ended ${++this.commands}: $status, $([ "$(stty -g)" = "$before" ] && echo sane || echo garbled)"`;
    this.tmux('send-keys', '-l', `clear; before=$(stty -g); ${line}; status=$?; ${ended}\n`);
  }

  press(key: string): void {
    this.tmux('send-keys', key);
  }

  /** Enter that comes with the text is taken for part of a paste, so it is pressed until `isSent`. */
  async say(text: string, isSent: () => boolean): Promise<void> {
    this.tmux('send-keys', '-l', text);
    await this.shows(text);
    await eventually(async () => {
      if (isSent()) return;
      await new Promise((resolve) => setTimeout(resolve, 300));
      if (!isSent()) this.press('Enter');
      throw new Error(`${text} was not sent:\n${this.screen}`);
    });
  }

  shows(text: string | RegExp): Promise<void> {
    return eventually(() => expect(this.screen).toMatch(text));
  }

  /** The last command has ended, and left the terminal as it found it. Answers with its exit status. */
  async endsSanely(): Promise<number> {
    const ended = new RegExp(`ended ${this.commands}: (\\d+), (\\w+)`);
    await this.shows(ended);
    const [, status, settings] = ended.exec(this.screen)!;
    const modes = this.tmux(
      'display',
      '-p',
      'alternate #{alternate_on}, cursor #{cursor_flag}, mouse #{mouse_any_flag}',
    );
    expect(`${settings}, ${modes.trim()}`).toBe('sane, alternate 0, cursor 1, mouse 0');
    return Number(status);
  }

  /** Of the command that the shell is running. */
  get pid(): number {
    return childOf(Number(this.tmux('display', '-p', '#{pane_pid}')));
  }

  close(): void {
    this.tmux('kill-server');
  }

  private tmux(...args: string[]): string {
    const env = { ...this.env, TERM: 'xterm-256color', LANG: 'C.UTF-8' };
    return execFileSync('tmux', ['-u', '-S', this.socket, ...args], { env, encoding: 'utf8' });
  }
}

export function childOf(pid: number): number {
  return parseInt(execFileSync('ps', ['-o', 'pid=', '--ppid', String(pid)], { encoding: 'utf8' }));
}

/** Answers beforehand the question that a profile asks on first working in a folder. */
export function trustFolder(harness: string, profileFolder: string, folder: string): void {
  if (harness === 'codex') {
    appendFileSync(join(profileFolder, 'config.toml'), `\n[projects."${folder}"]\ntrust_level = "trusted"\n`);
    return;
  }
  const file = join(profileFolder, '.claude.json');
  const projects = { [folder]: { hasTrustDialogAccepted: true } };
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), projects }));
}
