import { type Permission, permissionSchema } from '@leeway/protocol';
import { z } from 'zod';

const serversSchema = z.object({ leeway: z.object({ args: z.array(z.string()) }) });

/** From the entry that `leeway setup` wrote among a profile's MCP servers. */
export function permissionAmong(servers: unknown): Permission | undefined {
  const args = serversSchema.safeParse(servers).data?.leeway.args ?? [];
  return permissionSchema.safeParse(args[args.indexOf('--permission') + 1]).data;
}
