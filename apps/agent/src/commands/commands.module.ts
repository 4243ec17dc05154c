import { Module } from '@nestjs/common';
import { MachineModule } from '../machine/machine.module.js';
import { CommandSlots } from './command-slots.js';
import { RoomWait } from './room-wait.js';

@Module({ imports: [MachineModule], providers: [CommandSlots, RoomWait], exports: [CommandSlots] })
export class CommandsModule {}
