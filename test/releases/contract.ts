import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Command } from 'commander';
import { VERBS } from '../../apps/cli/src/verb-table.js';
import type { FleetHub } from '../support/fleet-member.js';
import { LEEWAY } from '../support/fleet-process.js';

/** Everything that a program may be written against, by the name of its file in a release's fixtures. */
export async function contractOf(hub: FleetHub) {
  return { openapi: await openApiOf(hub), mcp: await toolsOf(hub), cli: await commandLines() };
}

async function openApiOf({ url, credentials }: FleetHub) {
  return (await fetch(`${url}/v1/openapi.json`, { headers: { authorization: `Bearer ${credentials.token}` } })).json();
}

async function toolsOf({ env, url, credentials }: FleetHub) {
  const client = new Client({ name: 'contract', version: '1' });
  const asOwner = { ...env, LEEWAY_URL: url, LEEWAY_TOKEN: credentials.token };
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [LEEWAY, 'mcp'], env: asOwner }));
  const { tools } = await client.listTools();
  await client.close();
  return Object.fromEntries(tools.map(({ name, inputSchema, outputSchema }) => [name, { inputSchema, outputSchema }]));
}

async function commandLines(): Promise<string[]> {
  const linesOf = (command: Command, words: string): string[] => [
    words,
    ...command.options.flatMap(({ short, long }) => [short, long].filter(Boolean).map((flag) => `${words} ${flag}`)),
    ...command.commands.flatMap((inner) => linesOf(inner, `${words} ${inner.name()}`)),
  ];
  const lines = [];
  for (const [name, { load }] of Object.entries(VERBS)) {
    const command = new Command().enablePositionalOptions().command(name);
    (await load()).define(command);
    lines.push(...linesOf(command, name));
  }
  return lines;
}
