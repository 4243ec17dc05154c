import { Module } from '@nestjs/common';
import { LifecycleModule } from '../lifecycle/lifecycle.module.js';
import { MachinesModule } from '../machines/machines.module.js';
import { MachineRemoval } from './machine-removal.js';
import { RemovalController } from './removal.controller.js';

@Module({ imports: [LifecycleModule, MachinesModule], controllers: [RemovalController], providers: [MachineRemoval] })
export class RemovalModule {}
