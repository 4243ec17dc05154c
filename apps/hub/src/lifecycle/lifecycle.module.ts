import { Module } from '@nestjs/common';
import { HiresModule } from '../hires/hires.module.js';
import { MachinesModule } from '../machines/machines.module.js';
import { SettingsModule } from '../settings/settings.module.js';
import { SocketsModule } from '../sockets/sockets.module.js';
import { WakeStoreModule } from '../wakes/wake-store.module.js';
import { Lifecycle } from './lifecycle.js';

@Module({
  imports: [HiresModule, MachinesModule, SettingsModule, SocketsModule, WakeStoreModule],
  providers: [Lifecycle],
  exports: [Lifecycle],
})
export class LifecycleModule {}
