import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../support/eventually.js';
import { scratchFolder } from '../support/scratch.js';

/** A program in a terminal of its own, as a person would run it. */
export class Terminal {
  private readonly socket = join(scratchFolder(), 'tmux');

  constructor(
    command: string[],
    private readonly place: { cwd: string; env: object },
  ) {
    const reportEnd = ['sh', '-c', '"$@"; echo "ended with $?"; exec cat', '-'];
    this.tmux('new-session', '-d', '-x', '160', '-y', '60', ...reportEnd, ...command);
  }

  get screen(): string {
    return this.tmux('capture-pane', '-p', '-J').replace(/\s+\n/g, '\n');
  }

  shows(text: string | RegExp): Promise<void> {
    return eventually(() => expect(this.screen).toMatch(text));
  }

  /** Enter goes by itself, or the whole is taken for a paste. */
  async type(line: string): Promise<void> {
    this.tmux('send-keys', '-l', line);
    await this.shows(line);
    await new Promise((resolve) => setTimeout(resolve, 300));
    this.tmux('send-keys', 'Enter');
  }

  close(): void {
    spawnSync('tmux', ['-S', this.socket, 'kill-server']);
  }

  private tmux(...args: string[]): string {
    const env = { ...this.place.env, LANG: 'C.UTF-8' };
    return execFileSync('tmux', ['-f', '/dev/null', '-S', this.socket, ...args], {
      ...this.place,
      env,
      encoding: 'utf8',
    });
  }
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
