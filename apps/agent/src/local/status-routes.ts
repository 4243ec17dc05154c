import { VERSION } from '@leeway/home/version';
import type { AgentStatus } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { MachineConfig } from '../platform/machine-config.js';
import { Problems } from '../platform/problems.js';
import { Reporter } from '../uplink/reporter.js';
import { Uplink } from '../uplink/uplink.js';
import { LocalServer } from './local-server.js';

@Injectable()
export class StatusRoutes {
  constructor(
    local: LocalServer,
    config: MachineConfig,
    private readonly uplink: Uplink,
    private readonly reporter: Reporter,
    private readonly problems: Problems,
  ) {
    local.route('GET /status', () => this.status());
    // Answers once the hub has heard what the config now allows, so that the very next task can use it.
    local.route('POST /reload', async () => {
      config.reload();
      uplink.reloadLink();
      await Promise.allSettled([reporter.send()]);
      return this.status();
    });
  }

  private status(): AgentStatus {
    return {
      version: VERSION,
      pid: process.pid,
      link: this.uplink.status,
      clockSkewSeconds: this.reporter.clockSkewSeconds,
      problems: this.problems.all,
    };
  }
}
