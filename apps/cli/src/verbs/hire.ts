import { hireHere } from '@leeway/client/hire-here';
import { everyItem } from '@leeway/client/paging';
import type { Hire, HireRequest } from '@leeway/protocol';
import { accountNameOf } from '@leeway/protocol/account-words';
import { type Command, Option } from 'commander';
import { connect } from '../connect.js';
import { addAccountOptions, harnessOption, jsonOption, numberFrom } from '../options.js';
import { currentScreen, table } from '../terminal/layout.js';
import { type JsonOption, say, show } from '../terminal/output.js';
import { dotted, fromNow } from '../terminal/words.js';
import { seatsView } from '../views/leads.js';

interface Options extends JsonOption, HireRequest {
  end?: string;
  renew?: string;
  list?: boolean;
}

export const examples = ['leeway hire', 'leeway hire --harness codex --minutes 90 --json', 'leeway hire --end SEAT'];

function hireView({ id, expiresAt, accountChoice: choice }: Hire): string[] {
  const screen = currentScreen();
  const rows = [
    ['Account', dotted(`${accountNameOf(choice)} on ${choice.machine}`, choice.harness, choice.model)],
    ['Profile', choice.profile ?? choice.profileLabel],
    ['Why', choice.reason],
    ['Seat', dotted(id, expiresAt && `ends ${fromNow(expiresAt, screen.nowMs)} unless renewed`)],
  ];
  return [...table(rows, screen), '', `To give it back: leeway hire --end ${id}`];
}

export function define(command: Command): void {
  addAccountOptions(command.addOption(harnessOption()))
    .option('--machine <name>', 'use an account on this machine')
    .option('--minutes <count>', 'how long the work should take', numberFrom(1, 1440))
    .addOption(new Option('--end <seat>', 'give a seat back').conflicts(['renew', 'list']))
    .addOption(new Option('--renew <seat>', "renew a seat's lease").conflicts('list'))
    .option('--list', 'list the live seats')
    .addOption(jsonOption())
    .action(async ({ end, renew, list, json, ...request }: Options) => {
      const hub = await connect();
      if (end !== undefined) {
        await hub.endHire(end);
        if (!json) say(`Gave seat ${end} back.`);
      } else if (list) {
        const hires = await everyItem('hires', (page) => hub.hires(page));
        show({ hires }, { json }, (plain) => seatsView(plain.hires, currentScreen()));
      } else {
        show(await (renew === undefined ? hireHere(hub, request) : hub.renewHire(renew)), { json }, hireView);
      }
    });
}
