import { HubRefusal } from '@leeway/client';
import { everyItem } from '@leeway/client/paging';
import type { Machine, WhoAmI } from '@leeway/protocol';
import { SECOND_MS } from '@leeway/protocol/durations';
import { newestFirst } from '@leeway/protocol/newest-first';
import { QueryCache, QueryClient, queryOptions, useQuery } from '@tanstack/react-query';
import { hub } from './client.js';
import { setClock } from './clock.js';
import { forgetToken } from './sign-in.js';

export const queryClient = new QueryClient({
  queryCache: new QueryCache({
    onError(error) {
      if (error instanceof HubRefusal && error.problem.code === 'unauthorized') {
        forgetToken('This browser’s sign-in has expired or was revoked.');
      }
    },
  }),
  defaultOptions: {
    queries: {
      // Events bring most changes. This catches those that only time makes, such as a lease ending.
      refetchInterval: 30 * SECOND_MS,
      // A hub on this computer answers without a network.
      networkMode: 'always',
      retry: false,
    },
  },
});

export const meQuery = queryOptions({
  queryKey: ['me'],
  staleTime: Infinity,
  async queryFn(): Promise<Omit<WhoAmI, 'hub'> & Omit<WhoAmI['hub'], 'now'>> {
    const { hub: about, ...me } = await hub.whoAmI();
    setClock(about.now);
    return { ...me, version: about.version, simulated: about.simulated };
  },
});

export const usageQuery = queryOptions({ queryKey: ['accounts'], queryFn: () => hub.usage() });

export const machinesQuery = queryOptions({
  queryKey: ['machines'],
  queryFn: (): Promise<Machine[]> => everyItem('machines', (page) => hub.machines(page)),
});

/** Without those that were removed. */
export function useLinkedMachines(): Machine[] {
  return useQuery(machinesQuery).data?.filter(({ status }) => status !== 'revoked') ?? [];
}

export const attentionQuery = queryOptions({
  queryKey: ['round', 'attention'],
  queryFn: async () => (await hub.attention()).attention,
});

export const leadsQuery = queryOptions({
  queryKey: ['leads'],
  queryFn: () => everyItem('leads', (page) => hub.leads(page)),
});

export const settingsQuery = queryOptions({ queryKey: ['settings'], queryFn: () => hub.settings() });

/** A machine's or a lead's token comes and goes with it, so those are left out. */
export const tokensQuery = queryOptions({
  queryKey: ['settings', 'tokens'],
  queryFn: () => everyItem('tokens', (page) => hub.tokens(page)),
  select: (tokens) => newestFirst(tokens.filter(({ kind }) => kind === 'owner' || kind === 'reader')),
});

export const webhooksQuery = queryOptions({
  queryKey: ['settings', 'webhooks'],
  queryFn: () => everyItem('webhooks', (page) => hub.webhooks(page)),
  select: newestFirst,
  // No event tells of a delivery.
  refetchInterval: 3 * SECOND_MS,
});

/** The first word of a query's key. A change refreshes every query on its topic. */
export type Topic = 'accounts' | 'machines' | 'tasks' | 'round' | 'latest-round' | 'settings';

export async function refresh(...topics: Topic[]): Promise<void> {
  await Promise.all(topics.map((topic) => queryClient.invalidateQueries({ queryKey: [topic] })));
}

/** Everyone else gets a read-only console. */
export function useIsOwner(): boolean {
  return useQuery({ ...meQuery, refetchInterval: false }).data?.kind === 'owner';
}
