import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import plist from 'plist';
import { scratchFolder } from '../../../../test/support/scratch.js';
import { launchd } from './launchd.js';
import { systemd } from './systemd.js';

const service = {
  command: [process.execPath, '/opt/my tools/leeway.js', 'agent', '--allow', '/srv/100% "R&D" <$HOME>'],
  env: { PATH: '/usr/bin', LEEWAY_HOME: '/home/zoë/my leeway' },
  logFile: '/home/zoë/my leeway/service.log',
};

it('writes a unit that keeps every word literal, and leaves tasks alone on a restart', () => {
  const lines = systemd('/config').render(service).split('\n');
  expect(lines).toContain(
    `ExecStart="${process.execPath}" "/opt/my tools/leeway.js" "agent" "--allow" "/srv/100%% \\"R&D\\" <$$HOME>"`,
  );
  expect(lines).toContain('Environment="LEEWAY_HOME=/home/zoë/my leeway"');
  expect(lines).toContain('KillMode=process');
});

(existsSync('/usr/bin/systemd-analyze') ? it : it.skip)(
  'writes a unit that systemd-analyze has nothing to say about',
  () => {
    const verify = (unit) => {
      const folder = scratchFolder();
      writeFileSync(join(folder, 'leeway.service'), unit);
      const { status, stderr } = spawnSync(
        '/usr/bin/systemd-analyze',
        ['verify', '--user', '--man=no', join(folder, 'leeway.service')],
        {
          env: { HOME: folder, XDG_RUNTIME_DIR: folder },
          encoding: 'utf8',
        },
      );
      return { status, stderr };
    };
    const unit = systemd('/config').render(service);
    expect(verify(unit)).toEqual({ status: 0, stderr: '' });
    expect(verify(unit.replace('KillMode', 'KilMode')).stderr).toContain('KilMode');
  },
);

it('writes a plist that parses back to the same command, and leaves tasks alone on a restart', () => {
  expect(plist.parse(launchd('/Users/zoë').render(service))).toMatchObject({
    ProgramArguments: service.command,
    EnvironmentVariables: service.env,
    KeepAlive: true,
    AbandonProcessGroup: true,
  });
});

it('replaces a loaded launchd job', () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'bin'));
  writeFileSync(
    join(folder, 'bin/launchctl'),
    `#!/bin/sh\necho "$1" >> "${folder}/calls"\nprintf '\\tstate = running\\n'\n`,
    { mode: 0o755 },
  );
  const { PATH } = process.env;
  process.env.PATH = join(folder, 'bin');
  try {
    launchd(folder).start();
    expect(launchd(folder).isRunning()).toBe(true);
  } finally {
    process.env.PATH = PATH;
  }
  expect(readFileSync(join(folder, 'calls'), 'utf8')).toBe('print\nbootout\nbootstrap\nprint\n');
});
