import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

let thisBoot: string | undefined;

/** Changes when the machine restarts, and unlike its boot time, not when its clock is set. */
export function bootId(): string {
  thisBoot ??=
    process.platform === 'linux'
      ? readFileSync('/proc/sys/kernel/random/boot_id', 'utf8')
      : execFileSync('/usr/sbin/sysctl', ['-n', 'kern.bootsessionuuid'], { encoding: 'utf8' });
  return thisBoot.trim();
}
