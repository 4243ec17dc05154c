import { spawnSync } from 'node:child_process';

/** What a full-screen program turns on, and leaves on if it is killed. Codex leaves all of it on at a signal. */
const MODES_OFF = [
  '\x1b[?2026l', // Held output.
  '\x1b[<u\x1b[>4;0m', // Extended keys.
  '\x1b[?1049h\x1b[?1049l', // The other screen. Leaving it without being on it would move the cursor.
  '\x1b7\x1b[r\x1b8', // A scrolling region.
  '\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l', // The mouse.
  '\x1b[?1004l\x1b[?2004l\x1b[?2031l', // Reports of focus, pasting and themes.
  '\x1b[0m\x1b[?25h', // Colours, and a hidden cursor.
].join('');

function stty(argument: string): string | null {
  const { status, stdout } = spawnSync('stty', [argument], { stdio: ['inherit', 'pipe', 'ignore'], encoding: 'utf8' });
  return status === 0 ? stdout.trim() : null;
}

/** Runs a full-screen program, and puts the terminal back as it was if that did not end cleanly. */
export async function keepingTerminal(run: () => Promise<number>): Promise<number> {
  const settings = stty('-g');
  const status = await run();
  // With the terminal gone, setting it fails and so would writing to it.
  if (settings && stty(settings) !== null && status !== 0) process.stdout.write(MODES_OFF);
  return status;
}
