import type { Harness, Profile, Registration } from '@leeway/harness';
import { shellLine } from '@leeway/home/shell-line';
import { PERMISSIONS } from '../options.js';
import { registrationOf } from '../setup/set-up.js';
import { type Finding, ok, warning } from './finding.js';

/** What setup wrote fails in silence once Leeway or Node has moved, so this is where that shows. */
export function checkSetup(harness: Harness, { label, folder }: Profile): Finding[] {
  const { name } = harness;
  const wouldChange = (registration: Registration | null): boolean =>
    harness.setupChanges(folder, registration).some(({ before, after }) => before !== after);
  try {
    const command = shellLine(['leeway', 'setup', name, '--profile', label]);
    if (!wouldChange(null)) {
      const words = `Profile ${label} is not set up, so its sessions have Leeway's tools only through leeway launch.`;
      return [warning(name, words, `Run ${command}`)];
    }
    const isCurrent = [undefined, ...PERMISSIONS].some((permission) =>
      [undefined, false].some((statusline) => !wouldChange(registrationOf({ permission, statusline }, process.env))),
    );
    if (isCurrent) return [ok(name, `Profile ${label} is set up`)];
    const words = `Profile ${label} was set up by another version or copy of Leeway, or with another Node.`;
    return [warning(name, words, `Run ${command}, with the options that you gave it before.`)];
  } catch (error) {
    return [warning(name, (error as Error).message, null)];
  }
}
