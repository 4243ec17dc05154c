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
    ProcessType: 'Interactive',
    AbandonProcessGroup: true,
  });
});

it('replaces a loaded launchd job, once the old one has gone', async () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'bin'));
  writeFileSync(
    join(folder, 'bin/launchctl'),
    // After `bootout` the job is still listed twice, and until it is not, `bootstrap` fails.
    `#!/bin/sh
    cd "${folder}"; echo "$1" >> calls; read state < state
    case $1:$state in
      bootout:running) echo SIGTERMed > state ;;
      print:SIGTERMed) echo exiting > state ;;
      print:exiting) echo gone > state ;;
      print:gone) exit 113 ;;
      print:running) echo 'state = running' ;;
      bootstrap:gone) echo running > state ;;
      *) echo 'Bootstrap failed: 5: Input/output error'; exit 5 ;;
    esac`,
    { mode: 0o755 },
  );
  writeFileSync(join(folder, 'state'), 'running\n');
  const { PATH } = process.env;
  process.env.PATH = join(folder, 'bin');
  try {
    await launchd(folder).start();
    expect(launchd(folder).isRunning()).toBe(true);
  } finally {
    process.env.PATH = PATH;
  }
  expect(readFileSync(join(folder, 'calls'), 'utf8')).toBe('print\nbootout\nprint\nprint\nprint\nbootstrap\nprint\n');
});
