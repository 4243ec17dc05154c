import { type DynamicModule, Module } from '@nestjs/common';
import { AccountsModule } from './accounts/accounts.module.js';
import { CommandsModule } from './commands/commands.module.js';
import { LocalModule } from './local/local.module.js';
import type { AgentOptions } from './platform/agent-options.js';
import { PlatformModule } from './platform/platform.module.js';
import { SessionsModule } from './sessions/sessions.module.js';
import { TasksModule } from './tasks/tasks.module.js';
import { UplinkModule } from './uplink/uplink.module.js';

@Module({
  imports: [AccountsModule, CommandsModule, UplinkModule, LocalModule, SessionsModule, TasksModule],
})
export class AgentModule {
  static with(options: AgentOptions): DynamicModule {
    return { module: AgentModule, imports: [PlatformModule.with(options)] };
  }
}
