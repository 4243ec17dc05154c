import type { Command } from 'commander';
import { drawStatusLine } from '../status-line/draw.js';

export const examples = ['leeway statusline'];

export function define(command: Command): void {
  command.action(() => drawStatusLine(process.env));
}
