import { Option } from 'commander';
import { PERMISSIONS } from '../options.js';

export function workerPermissionOption(): Option {
  return new Option(
    '--permission <most>',
    'the most that workers may do. Claude Code defaults to edit; a Codex thread never gives more than its own sandbox',
  ).choices(PERMISSIONS);
}
