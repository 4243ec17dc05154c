import { Module } from '@nestjs/common';
import { Wakes } from './wakes.service.js';

/** Apart from the rest of wakes, which builds on leads: a task's wakes are stored below them. */
@Module({ providers: [Wakes], exports: [Wakes] })
export class WakeStoreModule {}
