import { ScratchRepository } from '../../libs/git/src/scratch-repository.fixture.js';
import { hasEnded } from '@leeway/protocol/task-status';
import { scripted } from '@leeway/simulation';
import { join } from 'node:path';
import { eventually } from '../support/eventually.js';
import type { Fleet } from '../support/fleet.js';

export const MARKUP = '<img src=x onerror=alert(1)>';

const ANSWER = `## Fixed\n\n- **one** ${MARKUP}\n- [run](javascript:alert(1)) ![a picture](https://pictures.invalid/a.png)\n\n<script>alert(2)</script>`;

/** A machine with the git project `shop`, whose check wants a test. `fix` changes a page, and a reply adds the test. */
export async function addShopMachine(fleet: Fleet, longLines = 0) {
  const shop = join(fleet.workFolder, 'shop');
  ScratchRepository.create(shop, { 'page.html': '<p>Before</p>\n' });
  const long = Array.from({ length: longLines }, (_, line) => `export const price${line} = amount * ${line};\n`).join(
    '',
  );
  const handiwork = {
    fix: [
      { files: { 'page.html': `${MARKUP}\n` }, answer: ANSWER },
      { files: { 'page.test': 'passes\n' }, answer: 'Added a test.' },
    ],
    long: [{ files: { 'prices.ts': long }, answer: 'Listed the prices.' }],
  };
  fleet.vendor.settings = { runSeconds: 0, handiwork };
  fleet.addAccount('work', { plan: 'max_20x' });
  const config = { projects: { shop }, worktrees: { shop: { check: 'echo checked the page' } } };
  return fleet.addMachine('laptop', { accounts: ['work'], config });
}

export const fixPrompt = (does = 'fix') => scripted('Fix the page', { does });

export function ended(hub, { id }) {
  return eventually(async () => {
    const task = await hub.task(id, { waitSeconds: 5 });
    if (!hasEnded(task.status)) throw new Error(`${id} is ${task.status}: ${task.waiting?.words}`);
    return task;
  });
}
