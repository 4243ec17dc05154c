import type { HubClient } from '@leeway/client';
import { everyItem } from '@leeway/client/paging';
import { UserError } from '@leeway/home/user-error';
import type { Lead, Wake } from '@leeway/protocol';
import type { Command } from 'commander';
import { connect } from '../connect.js';
import { jsonOption, listByDefault, parseSeconds } from '../options.js';
import { giveUpAfter, PatientHub, WAIT_SECONDS } from '../patient-hub.js';
import { currentScreen } from '../terminal/layout.js';
import { type JsonOption, note, say, show } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';
import { leadsView, wakesView } from '../views/leads.js';

export const examples = [
  'leeway leads',
  'export LEEWAY_TOKEN=$(leeway leads create nightly)',
  'leeway leads wait nightly',
];

function allLeads(hub: HubClient): Promise<Lead[]> {
  return everyItem('leads', (page) => hub.leads(page));
}

/** With no name, the caller's own lead. */
async function leadIdOf(hub: HubClient, name: string | undefined): Promise<string> {
  if (name === undefined) {
    const { leadId } = await hub.whoAmI();
    if (leadId) return leadId;
    throw new UserError("This is not a lead's token, so name a lead. leeway leads lists them.");
  }
  const [lead, other] = (await allLeads(hub)).filter((each) => each.id === name || each.name === name);
  if (!lead) throw new UserError(`There is no lead called ${name}. leeway leads lists them.`);
  if (other) throw new UserError(`Several leads are called ${name}. Give an id from leeway leads.`);
  return lead.id;
}

async function nextWakes(hub: PatientHub, leadId: string): Promise<Wake[]> {
  for (;;) {
    const unread = await hub.ask((client) => client.wakes(leadId, { unread: true, waitSeconds: WAIT_SECONDS }));
    if (unread.wakes.length === 0) continue;
    const { wakes } = await hub.ask((client) => client.readWakes(leadId, { ids: unread.wakes.map(({ id }) => id) }));
    if (wakes.length > 0) return wakes;
  }
}

function showWakes(wakes: Wake[], options: JsonOption): void {
  show({ wakes }, options, (plain) => wakesView(plain.wakes, currentScreen()));
}

export function define(command: Command): void {
  command
    .command('wait [lead]')
    .description('Wait for unread wakes, print them and mark them read')
    .option('--timeout <time>', 'stop waiting after this long, such as 20m', parseSeconds)
    .addOption(jsonOption())
    .action(async (name: string | undefined, options: JsonOption & { timeout?: number }) => {
      giveUpAfter(options.timeout);
      const hub = new PatientHub();
      const leadId = await hub.ask((client) => leadIdOf(client, name));
      showWakes(await withProgress('Waiting for a wake', () => nextWakes(hub, leadId)), options);
    });
  command
    .command('wakes [lead]')
    .description("List a lead's wakes, read ones included")
    .addOption(jsonOption())
    .action(async (name: string | undefined, options: JsonOption) => {
      const hub = await connect();
      const leadId = await leadIdOf(hub, name);
      showWakes(await everyItem('wakes', (page) => hub.wakes(leadId, page)), options);
    });
  command
    .command('create <name>')
    .description('Make a lead for a script, and print its token')
    .option('--private', 'show its tasks to no planner but their own provider or a local model')
    .addOption(jsonOption())
    .action(async (name: string, options: JsonOption & { private?: boolean }) => {
      const lead = await (await connect()).createLead({ name, private: options.private });
      note(`Made the lead ${lead.name}. Its token is shown only now.`);
      show(lead, options, ({ token }) => [token]);
    });
  command
    .command('remove <lead>')
    .description('Remove a lead and revoke its token')
    .action(async (name: string) => {
      const hub = await connect();
      await hub.removeLead(await leadIdOf(hub, name));
      say(`Removed ${name}.`);
    });
  listByDefault(command, async (options) => {
    show({ leads: await allLeads(await connect()) }, options, ({ leads }) => leadsView(leads, currentScreen()));
  });
}
