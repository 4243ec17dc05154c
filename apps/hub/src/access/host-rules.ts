import { Injectable } from '@nestjs/common';
import type { IncomingHttpHeaders } from 'node:http';
import { HubConfig } from '../platform/hub-config.js';
import { Refusal } from '../platform/refusal.js';
import { LOOPBACK_NAMES, ownNames, urlHost } from '../platform/addresses.js';

/** Any web page can reach a loopback port. These rules stop one that rebinds a name, or calls from another site. */
@Injectable()
export class HostRules {
  private readonly fixedNames: ReadonlySet<string>;
  private readonly publicOrigin: string | null;

  constructor(private readonly config: HubConfig) {
    const publicUrl = config.publicUrl ? new URL(config.publicUrl) : null;
    const named = [config.host, ...config.allowedHosts].map((name) => urlHost(name).toLowerCase());
    this.publicOrigin = publicUrl?.origin ?? null;
    this.fixedNames = new Set([...LOOPBACK_NAMES, ...named, ...(publicUrl ? [publicUrl.hostname] : [])]);
  }

  objection({ host = '', origin }: IncomingHttpHeaders): Refusal | null {
    const authority = host.toLowerCase();
    if (!this.isOurs(authority.replace(/:\d+$/, ''))) {
      return new Refusal('host_not_allowed', 'The hub does not answer to that Host. Start it with --allow-host NAME.');
    }
    // Either scheme, since a proxy may have ended the TLS.
    if (origin === undefined || [this.publicOrigin, `http://${authority}`, `https://${authority}`].includes(origin)) {
      return null;
    }
    return new Refusal(
      'origin_not_allowed',
      "The hub answers only its own pages. Open the console at the hub's address.",
    );
  }

  private isOurs(name: string): boolean {
    // Looked up each time, since a laptop's addresses change under a running hub.
    return this.fixedNames.has(name) || (!this.config.loopbackOnly && ownNames().includes(name));
  }
}
