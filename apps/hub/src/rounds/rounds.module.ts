import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { AttentionModule } from '../attention/attention.module.js';
import { LeadsModule } from '../leads/leads.module.js';
import { SettingsModule } from '../settings/settings.module.js';
import { SocketsModule } from '../sockets/sockets.module.js';
import { WakesModule } from '../wakes/wakes.module.js';
import { RoundsController } from './rounds.controller.js';
import { RoundsService } from './rounds.service.js';

@Module({
  imports: [AccountsModule, AttentionModule, LeadsModule, SettingsModule, SocketsModule, WakesModule],
  controllers: [RoundsController],
  providers: [RoundsService],
})
export class RoundsModule {}
