import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { MachinesModule } from '../machines/machines.module.js';
import { SettingsModule } from '../settings/settings.module.js';
import { WakesModule } from '../wakes/wakes.module.js';
import { AttentionController } from './attention.controller.js';
import { AttentionService } from './attention.service.js';

@Module({
  imports: [AccountsModule, MachinesModule, SettingsModule, WakesModule],
  controllers: [AttentionController],
  providers: [AttentionService],
  exports: [AttentionService],
})
export class AttentionModule {}
