import { join } from 'node:path';
import { control, type Service, type ServiceManager, tryControl } from './manager.js';

const UNIT = 'leeway.service';

/** systemd reads C escapes as JSON writes them, and expands `%` everywhere. */
function quoted(word: string): string {
  return JSON.stringify(word).replaceAll('%', '%%');
}

function render({ command, env }: Service): string {
  // It expands `$` in arguments, but not in the program's own path.
  const words = command.map((word, index) => quoted(index === 0 ? word : word.replaceAll('$', () => '$$')));
  return `[Unit]
Description=Leeway

[Service]
ExecStart=${words.join(' ')}
${Object.entries(env)
  .map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}`)
  .join('\n')}
Restart=always
RestartSec=5
# Running tasks outlive a restart, and one that runs out of memory does not stop the agent.
KillMode=process
OOMPolicy=continue

[Install]
WantedBy=default.target
`;
}

export function systemd(configFolder: string): ServiceManager {
  const systemctl = (...args: string[]): void => control('systemctl', ['--user', ...args]);
  return {
    file: join(configFolder, 'systemd', 'user', UNIT),
    render,
    start: () => {
      systemctl('daemon-reload');
      systemctl('enable', UNIT);
      systemctl('restart', UNIT);
    },
    stop: () => systemctl('disable', '--now', UNIT),
    isRunning: () => tryControl('systemctl', ['--user', 'is-active', UNIT]).succeeded,
    advice: () => [
      `Its log: journalctl --user -u ${UNIT}`,
      'To keep it running while you are logged out: loginctl enable-linger',
    ],
  };
}
