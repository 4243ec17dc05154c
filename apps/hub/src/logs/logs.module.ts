import { Module } from '@nestjs/common';
import { TaskLogs } from './task-logs.js';

@Module({ providers: [TaskLogs], exports: [TaskLogs] })
export class LogsModule {}
