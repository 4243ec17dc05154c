import { Option } from 'commander';
import { PERMISSIONS } from '../options.js';

export function workerPermissionOption(): Option {
  return new Option(
    '--permission <most>',
    'the most that workers may do. Claude Code defaults to edit; a Codex thread always gives its own sandbox',
  ).choices(PERMISSIONS);
}
