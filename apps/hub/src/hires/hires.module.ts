import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { MachinesModule } from '../machines/machines.module.js';
import { SettingsModule } from '../settings/settings.module.js';
import { BookingTransactions } from './booking-transactions.js';
import { HiresController } from './hires.controller.js';
import { HiresService } from './hires.service.js';
import { SeatsService } from './seats.service.js';

@Module({
  imports: [AccountsModule, MachinesModule, SettingsModule],
  controllers: [HiresController],
  providers: [BookingTransactions, HiresService, SeatsService],
  exports: [BookingTransactions, SeatsService],
})
export class HiresModule {}
