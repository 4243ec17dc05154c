import { execFile } from 'node:child_process';
import { totalmem } from 'node:os';
import { promisify } from 'node:util';

/** systeminformation looks for the page size on PATH, and without it counts Apple silicon's pages at a quarter of their size. */
export async function macMemory(): Promise<{ total: number; available: number }> {
  const { stdout } = await promisify(execFile)('/usr/bin/vm_stat', { env: {} });
  return { total: totalmem(), available: totalmem() - usedBytes(stdout) };
}

/** What Activity Monitor calls used: apps' own memory, wired and compressed. */
export function usedBytes(vmStat: string): number {
  const figure = (name: string): number => {
    const digits = new RegExp(`${name}:? +(\\d+)`).exec(vmStat)?.[1];
    if (!digits) throw new Error(`vm_stat does not give "${name}"`);
    return Number(digits);
  };
  const apps = figure('Anonymous pages') - figure('Pages purgeable');
  return (apps + figure('Pages wired down') + figure('Pages occupied by compressor')) * figure('page size of');
}
