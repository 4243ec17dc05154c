import { Module } from '@nestjs/common';
import { AttentionModule } from '../attention/attention.module.js';
import { HistoryModule } from '../history/history.module.js';
import { SettingsModule } from '../settings/settings.module.js';
import { WakesModule } from '../wakes/wakes.module.js';
import { DailyDigest } from './daily-digest.js';
import { DigestController } from './digest.controller.js';
import { DigestService } from './digest.service.js';

@Module({
  imports: [AttentionModule, HistoryModule, SettingsModule, WakesModule],
  controllers: [DigestController],
  providers: [DigestService, DailyDigest],
})
export class DigestModule {}
